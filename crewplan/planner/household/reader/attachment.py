"""Which noun each prepositional phrase is about."""

from crewplan.core.errors import RefusalError
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.reader.abilities import Abilities, require_present
from crewplan.planner.household.reader.heads import is_small
from crewplan.planner.household.reader.places import (
    BESIDE,
    destination_index,
    is_part_of,
    narrow_table,
    place_of,
    receives,
)
from crewplan.planner.household.reader.rooms import room_in_phrase
from crewplan.planner.household.reader.syntax import Mention, Part, Phrase


class Attachment:
    """Moves the phrases of a part onto its mentions. What it cannot use, it adds to `ignored`."""

    def __init__(self, abilities: Abilities, surfaces: tuple[str, ...], ignored: list[str]) -> None:
        self._abilities, self._surfaces, self._ignored = abilities, surfaces, ignored

    def destination(self, part: Part, loose: bool) -> list[Mention]:
        """Attach the phrases, and return where the objects go, innermost first: a mug, then a counter.

        With `loose`, "in" and "next to" can lead to a destination, as they do after "put"; "to" always can.
        """
        self._narrow(part)
        self._nest(part)
        index = destination_index(part.phrases, loose, self._abilities, self._surfaces)
        self.describe(part, part.phrases[:index], carried=index is not None)
        if index is None:
            return []
        first, *rest = part.phrases[index:]
        place = place_of(first, self._abilities, self._surfaces)
        if place.beside and all(usual_places(noun.kind)[:1] == ("Floor",) for noun in part.objects):
            place.kinds = ("Floor",)
        if first.relation in BESIDE and place.kind != first.noun.kind:
            place.near = self._landmark(first)
        for noun in part.objects:
            if noun.new and noun.near and not place.near:  # "a pen next to the book on the desk"
                place.near, noun.near = noun.near, None
        chain = [place]
        for phrase in rest:
            self._extend(chain, phrase, part)
        return chain

    def describe_all(self, part: Part) -> None:
        self._narrow(part)
        self.describe(part, part.phrases)

    def describe(self, part: Part, phrases: list[Phrase], carried: bool = False) -> None:
        """Attach phrases that say which objects are meant. With `carried`, these are going somewhere."""
        owners = list(part.objects)
        for phrase in phrases:
            noun = phrase.noun
            if not owners or not (noun.kinds or noun.pronoun):
                self._scenery(owners, phrase)
            elif noun.pronoun and phrase.relation == "from" and owners != part.objects:
                continue  # "take what is on the desk off it"
            elif owners[-1].pronoun and phrase.relation != "with":
                self._ignored.append(phrase.text)
            elif carried and phrase.relation == "in" and noun.new and self._abilities.is_carrier(noun):
                noun.contents, part.objects = part.objects, [noun]  # "a watch in a bowl"
                owners = [noun]
            elif phrase.relation in ("with", "of") and self._is_company(owners[-1], phrase):
                self._company(owners[-1], phrase, part)
            elif self._is_source(owners[-1], phrase):
                for owner in owners:
                    owner.on = owner.on or phrase.nouns
                owners = list(phrase.nouns)
            else:
                self._locate(owners[-1], phrase)

    def _nest(self, part: Part) -> None:
        """Apply "using a plate", and the ending of "put the cup in the sink, with the fork in the cup"."""
        for phrase in part.having("using"):
            if self._abilities.is_carrier(phrase.noun) and all(is_small(one.kinds) for one in part.objects):
                phrase.noun.contents, part.objects = part.objects, [phrase.noun]
                part.phrases.remove(phrase)
        if [phrase.relation for phrase in part.phrases[-2:]] != ["with", "in"]:
            return
        by_kind = {noun.kind: noun for noun in part.objects if noun.kinds}
        inner, outer = (by_kind.get(phrase.noun.kind, phrase.noun) for phrase in part.phrases[-2:])
        if (
            outer in part.objects
            and inner is not outer
            and is_small(inner.kinds)
            and not part.phrases[-1].noun.another
        ):
            outer.contents.append(inner)
            part.objects = [noun for noun in part.objects if noun is not inner]
            del part.phrases[-2:]

    def _can_lie(self, mention: Mention) -> bool:
        return not mention.kinds or self._abilities.is_portable(mention)

    def _is_source(self, owner: Mention, phrase: Phrase) -> bool:
        is_place = phrase.noun.pronoun or self._abilities.is_place(phrase.noun)
        return phrase.relation in ("in", "from", "to", "of") and is_place and self._can_lie(owner)

    def _is_company(self, owner: Mention, phrase: Phrase) -> bool:
        return self._abilities.is_portable(phrase.noun) and owner.role != "anything"

    def _narrow(self, part: Part) -> None:
        """Apply "except" and "such as", wherever in the part they stand."""
        kept: list[Phrase] = []
        for previous, phrase in zip([None, *part.phrases], part.phrases, strict=False):
            for noun in phrase.nouns:
                on_furniture = phrase.relation == "with" and previous and not self._can_lie(previous.noun)
                if noun.role == "absent" and (phrase.relation in BESIDE or on_furniture):
                    noun.role = "scenery"
                require_present(noun)
            if phrase.relation == "in" and phrase.noun.partial and not receives(phrase, self._abilities):
                phrase.relation = "side"  # "on the left side of the lamp"
            if phrase.relation == "except" or _is_besides(phrase, part):
                part.spared += phrase.nouns
            elif phrase.relation == "namely" and part.objects:
                _name_examples(part, phrase.nouns)
            elif previous and previous.relation == "except" and _narrows_exception(phrase, kept):
                raise RefusalError(f'I can spare a whole type of thing, but not only what is "{phrase.text}"')
            else:
                kept.append(phrase)
        part.phrases = kept

    def _extend(self, chain: list[Mention], phrase: Phrase, part: Part) -> None:
        """Attach a phrase that follows the destination."""
        place, noun = chain[-1], phrase.noun
        within = phrase.relation in ("in", "of", "to")
        portable = self._abilities.is_carrier(place)
        if not noun.kinds:
            self._scenery([place], phrase)
        elif phrase.text.startswith("away") or (within and is_part_of(noun, place)):
            self._ignored.append(phrase.text)
        elif phrase.relation == "from" and not (noun.partial and noun.kind == place.kind):
            self.describe(part, [phrase])
        elif within and (place.role == "home" or is_part_of(place, noun)):
            self._ignored.append(place.text)
            chain[-1] = noun
        elif within and portable and self._abilities.is_place(noun):
            if phrase.describes:
                place.on = phrase.nouns
            else:
                chain.append(noun)
        elif phrase.relation == "with" and not portable and self._fills_object(part, phrase):
            part.objects[-1].contents += phrase.nouns
        elif phrase.relation == "with" and portable and phrase.describes and noun.new:
            place.contents += phrase.nouns
        else:
            self._locate(place, phrase)

    def _fills_object(self, part: Part, phrase: Phrase) -> bool:
        """Whether, in "put a pan on the table with a knife in it", the knife is in the pan."""
        carrier, noun = part.objects[-1], phrase.noun
        if carrier.contents or not (
            self._abilities.is_carrier(carrier) and self._abilities.is_portable(noun)
        ):
            return False
        if phrase.describes and not phrase.text.endswith(("on it", "on top")):
            return True
        return not noun.text.startswith("the ") and (phrase.describes or not self._abilities.is_carrier(noun))

    def _company(self, owner: Mention, phrase: Phrase, part: Part) -> None:
        """Attach "with a spoon": it is inside a mug, and comes along with a fork."""
        is_object = owner in part.objects
        holds = self._abilities.is_carrier(owner) or (self._abilities.is_place(owner) and phrase.describes)
        if phrase.noun.kind == owner.kind and (phrase.noun.another or phrase.noun.many):
            self._ignored.append(phrase.text)  # "the mug with the other mugs"
        elif holds and is_object:
            owner.contents += phrase.nouns
        elif not (is_object and self._abilities.is_portable(owner) and phrase.relation == "with"):
            self._locate(owner, phrase)
        elif self._abilities.is_carrier(phrase.noun):
            phrase.noun.contents.append(owner)
            part.objects[part.objects.index(owner)] = phrase.noun
        else:
            part.objects += phrase.nouns

    def _locate(self, owner: Mention, phrase: Phrase) -> None:
        if owner.near is None and phrase.relation != "using":
            owner.near = self._landmark(phrase)
            narrow_table(owner, phrase)
        else:
            self._ignored.append(phrase.text)

    def _scenery(self, owners: list[Mention], phrase: Phrase) -> None:
        noun = phrase.noun
        if len(phrase.nouns) == 1 and (room := room_in_phrase(phrase.text)):
            for owner in owners:
                owner.room = owner.room or room
        central = noun.which == "middle" or noun.text.endswith(("middle", "center", "centre"))
        if central and owners and not self._can_lie(owners[-1]) and phrase.relation == "in":
            owners[-1].which = "middle"
        elif not noun.text.endswith(("room", "rooms", "kitchen", "lounge", "here")):
            self._ignored.append(phrase.text)

    def _landmark(self, phrase: Phrase) -> Mention:
        self._ignored += [other.text for other in phrase.nouns[1:]]
        return phrase.noun


def _is_besides(phrase: Phrase, part: Part) -> bool:
    """Whether "besides" means "except", and is no slip for "beside"."""
    among = (noun.many and (not noun.kinds or phrase.noun.kind in noun.kinds) for noun in part.objects)
    return phrase.text.startswith("besides") and is_small(phrase.noun.kinds) and any(among)


def _narrows_exception(phrase: Phrase, earlier: list[Phrase]) -> bool:
    """Whether the phrase after "except the mug" says which mug, rather than where the rest go."""
    has_destination = any(
        not one.describes and one.text.startswith(("in", "to", "onto")) and one.noun.kinds for one in earlier
    )
    return phrase.describes or phrase.relation in BESIDE or has_destination


def _name_examples(part: Part, examples: list[Mention]) -> None:
    """Apply "such as": the examples add to a category, and stand in place of "things"."""
    general = part.objects.pop()
    stays = general.kinds and not general.text.startswith(("these", "the following"))
    for noun in examples:
        noun.states = general.states + noun.states
        if not (stays and general.category and set(noun.kinds) <= set(general.kinds)):
            part.objects.append(noun)
    if stays:
        part.objects.append(general)
