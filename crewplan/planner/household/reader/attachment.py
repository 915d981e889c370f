"""Which noun each prepositional phrase is about, and which of them says where things go."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.planner.household.reader.abilities import Abilities
from crewplan.planner.household.reader.syntax import Mention, Part, Phrase

_BESIDE = ("near", "side", "under", "above")
#: Places that stand on, or are built into, other furniture.
_FITTED = frozenset(
    "Drawer Cabinet Shelf Microwave CoffeeMachine Toaster SinkBasin StoveBurner Safe TowelHolder "
    "HandTowelHolder ToiletPaperHanger BathtubBasin".split()
)
_WITH_SHELVES = ("Fridge", "Cabinet", "Microwave", "Safe")


class Attachment:
    """Moves the phrases of a part onto its mentions. What it cannot use, it adds to `ignored`."""

    def __init__(self, abilities: Abilities, surfaces: tuple[str, ...], ignored: list[str]) -> None:
        self._abilities, self._surfaces, self._ignored = abilities, surfaces, ignored

    def destination(self, part: Part, loose: bool) -> list[Mention]:
        """Attach the phrases, and return where the objects go, innermost first: a mug, then a counter.

        With `loose`, "in" and "next to" can lead to a destination, as they do after "put"; "to" always can.
        """
        self._narrow(part)
        phrases = part.phrases
        index = self._destination_index(phrases, loose)
        self.describe(part.objects, phrases[:index], part, carried=index is not None)
        if index is None:
            return []
        first, *rest = phrases[index:]
        place = self._place(first)
        chain = [place]
        if first.relation in _BESIDE:
            place.near = self._landmark(first)
        for phrase in rest:
            self._extend(chain, phrase, part)
        return chain

    def describe_all(self, part: Part) -> None:
        self._narrow(part)
        self.describe(part.objects, part.phrases, part)

    def describe(
        self, objects: list[Mention], phrases: list[Phrase], part: Part, carried: bool = False
    ) -> None:
        """Attach phrases that only say which objects are meant."""
        owners = list(objects)
        for phrase in phrases:
            noun = phrase.nouns[0]
            if not owners or not (noun.kinds or noun.pronoun):
                self._scenery(owners, phrase)
            elif (
                phrase.relation == "in"
                and noun.new
                and self._abilities.is_carrier(noun)
                and objects is part.objects
                and carried
            ):
                noun.contents, part.objects[:] = list(objects), [noun]  # "a watch in a bowl"
                owners = [noun]
            elif phrase.relation in ("with", "of") and self._abilities.is_portable(noun):
                self._company(owners[-1], phrase, part)
            elif (
                phrase.relation in ("in", "from", "to")
                and (noun.pronoun or self._abilities.is_place(noun))
                and self._can_lie(owners[-1])
            ):
                for owner in owners:
                    owner.on = owner.on or phrase.nouns
                owners = list(phrase.nouns)
            elif noun.kinds and owners[-1].near is None:
                owners[-1].near = self._landmark(phrase)
            else:
                self._ignored.append(phrase.text)

    def _can_lie(self, mention: Mention) -> bool:
        return not mention.kinds or self._abilities.is_portable(mention)

    def _narrow(self, part: Part) -> None:
        """Apply "except" and "such as", wherever in the part they stand."""
        kept = []
        for previous, phrase in zip([None, *part.phrases], part.phrases, strict=False):
            for noun in phrase.nouns:
                require_present(noun)
            if phrase.relation == "in" and phrase.nouns[0].partial and not self._receives(phrase):
                phrase.relation = "side"
            if phrase.relation == "except":
                part.spared += phrase.nouns
            elif phrase.relation == "namely" and part.objects:
                general = part.objects.pop()
                for noun in phrase.nouns:
                    noun.states = general.states + noun.states
                    if general.category and set(noun.kinds) <= set(general.kinds):
                        continue
                    part.objects.append(noun)
                part.objects += [general] if general.kinds else []
            elif previous and previous.relation == "except" and phrase.describes:
                raise RefusalError(f'I can spare a whole type of thing, but not only what is "{phrase.text}"')
            else:
                kept.append(phrase)
        part.phrases = kept

    def _destination_index(self, phrases: list[Phrase], loose: bool) -> int | None:
        def can_be(phrase: Phrase) -> bool:
            return not phrase.describes and phrase.nouns[0].role != "scenery"

        found = [i for i, phrase in enumerate(phrases) if can_be(phrase)]
        inside = [i for i in found if phrases[i].relation == "in"]
        towards = [i for i in found if phrases[i].relation == "to"]
        if towards and not (
            loose and inside and inside[0] < towards[0] and not self._receives(phrases[towards[0]])
        ):
            return towards[0]
        if not loose:
            return None
        places = [i for i in inside if self._receives(phrases[i])] or inside
        if len(places) > 1 and self._is_source(phrases[places[0]], phrases[places[1]], places[1] - places[0]):
            return places[1]
        if places and all(phrases[i].nouns[0].role == "home" for i in places[:1]) and places[1:]:
            return places[1]
        beside = [i for i in found if phrases[i].relation in _BESIDE and phrases[i].nouns[0].kinds]
        return next(iter(places + beside), None)

    def _receives(self, phrase: Phrase) -> bool:
        return not phrase.nouns[0].kinds or self._abilities.is_place(phrase.nouns[0])

    def _is_source(self, first: Phrase, second: Phrase, gap: int) -> bool:
        """Whether "on the table in the sink" runs from one place to another, unlike "in the drawer in the desk"."""
        inner, outer = first.nouns[0], second.nouns[0]
        if not inner.kinds or not outer.kinds or self._abilities.is_carrier(inner) or gap > 1:
            return False
        if outer.kinds[0] == "Floor":
            return inner.kinds[0] in self._surfaces and False
        if inner.kinds[0] in _FITTED or inner.kinds[0] == "GarbageCan":
            return (
                outer.kinds[0] not in (*self._surfaces, *_WITH_SHELVES)
                and outer.kinds[0] not in ("Toilet",)
                or (
                    outer.kinds[0] in _WITH_SHELVES
                    and inner.kinds[0] not in ("Shelf", "Drawer", "Microwave", "GarbageCan")
                )
            )
        return True

    def _place(self, phrase: Phrase) -> Mention:
        noun = phrase.nouns[0]
        if phrase.relation == "under" and noun.kinds[:1] in (("CoffeeMachine",), ("Faucet",)):
            return Mention(
                noun.text, kinds=noun.kinds if noun.kinds[0] != "Faucet" else ("SinkBasin", "BathtubBasin")
            )
        if phrase.relation == "under" and noun.kinds[:1] in (("SinkBasin",), ("CounterTop",)):
            return Mention("the cabinet", kinds=("Cabinet",))
        if (
            phrase.relation == "under"
            and self._abilities.is_place(noun)
            and not self._abilities.is_portable(noun)
        ):
            raise RefusalError(
                f'the robots cannot put things "{phrase.text}"; name what to put them in or on'
            )
        if phrase.relation in _BESIDE:
            kinds = ("Shelf", "Cabinet", *self._surfaces) if phrase.relation == "above" else self._surfaces
            return Mention("a surface", kinds=tuple(dict.fromkeys(kinds)), new=True, beside=True)
        if len(phrase.nouns) == 1:
            return noun
        if not all(other.kinds for other in phrase.nouns):
            raise RefusalError(f'I could not tell where things go in "{phrase.text}"')
        kinds = tuple(kind for other in phrase.nouns for kind in other.kinds)
        if not all(other.many for other in phrase.nouns):
            raise RefusalError(f'"{phrase.text}" names more than one place; say which thing goes in which')
        return replace(noun, kinds=kinds)

    def _extend(self, chain: list[Mention], phrase: Phrase, part: Part) -> None:
        """Attach a phrase that follows the destination."""
        place, noun = chain[-1], phrase.nouns[0]
        within = phrase.relation in ("in", "of", "to")
        if not noun.kinds:
            self._scenery([place], phrase)
        elif phrase.relation == "from":
            self.describe(part.objects, [phrase], part)
        elif within and place.role == "home":
            chain[-1] = noun
        elif (
            within
            and noun.kinds[0] in _WITH_SHELVES
            and place.kinds[:1] in (("Shelf",), ("Drawer",))
            and (place.kinds[0] == "Shelf" or noun.kinds[0] == "Fridge")
        ):
            self._ignored.append(place.text)
            chain[-1] = noun
        elif within and self._abilities.is_carrier(place) and self._abilities.is_place(noun):
            if phrase.describes:
                place.on = phrase.nouns
            else:
                chain.append(noun)
        elif phrase.relation == "with" and self._fills_object(part, place, phrase):
            part.objects[-1].contents += phrase.nouns
        elif (
            phrase.relation == "with" and self._abilities.is_carrier(place) and phrase.describes and noun.new
        ):
            place.contents += phrase.nouns
        elif place.near is None and phrase.relation != "using":
            place.near = self._landmark(phrase)
        else:
            self._ignored.append(phrase.text)

    def _fills_object(self, part: Part, place: Mention, phrase: Phrase) -> bool:
        """Whether, in "put a pan on the table with a knife in it", the knife is in the pan."""
        if not part.objects or not self._abilities.is_carrier(part.objects[-1]) or part.objects[-1].contents:
            return False
        noun = phrase.nouns[0]
        if not self._abilities.is_portable(noun) or self._abilities.is_carrier(place):
            return False
        marked_in = phrase.describes and not phrase.text.endswith(("on it", "on top"))
        return marked_in or (
            not noun.text.startswith("the ") and (phrase.describes or not self._abilities.is_carrier(noun))
        )

    def _company(self, owner: Mention, phrase: Phrase, part: Part) -> None:
        """Attach "with a spoon": it is inside a mug, and comes along with a fork."""
        if self._abilities.is_carrier(owner) and (owner in part.objects or phrase.relation == "of"):
            owner.contents += phrase.nouns
        elif owner in part.objects and self._abilities.is_portable(owner) and phrase.relation == "with":
            if self._abilities.is_carrier(phrase.nouns[0]):
                phrase.nouns[0].contents.append(owner)
                part.objects[part.objects.index(owner)] = phrase.nouns[0]
            else:
                part.objects += phrase.nouns
        elif owner.near is None:
            owner.near = self._landmark(phrase)
        else:
            self._ignored.append(phrase.text)

    def _scenery(self, owners: list[Mention], phrase: Phrase) -> None:
        noun = phrase.nouns[0]
        central = noun.which == "middle" or noun.text.endswith(("middle", "center", "centre"))
        if central and owners and not self._can_lie(owners[-1]) and phrase.relation == "in":
            owners[-1].which = "middle"
        elif not noun.text.endswith(("room", "kitchen", "here")):
            self._ignored.append(phrase.text)

    def _landmark(self, phrase: Phrase) -> Mention:
        self._ignored += [other.text for other in phrase.nouns[1:]]
        return phrase.nouns[0]


def require_present(mention: Mention) -> None:
    if mention.role == "absent":
        raise RefusalError(
            f"there is no such thing as {mention.text!r} in these rooms; `crewplan scenes NAME` lists what there is"
        )
