"""The file in which users add object types, states and actions to the household's table."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from crewplan.core.briefing import Blocker, RulesName, Verb, Vocabulary
from crewplan.core.builds import Skill
from crewplan.core.errors import InputError, UnknownNameError, as_listed
from crewplan.core.files import AnyCase, Document, FileModel, NoneOrMore, Version, first_repeat
from crewplan.core.things import ABILITIES, MATERIALS, Ability, State, ability_for
from crewplan.envs.household.rules import RULES
from crewplan.envs.household.vocabulary import ON_OBJECT, VOCABULARY

#: The most entries in each section, since all of them go into prompts.
MOST_ENTRIES = 100
_BY_APPLIANCE = ("hot", "cold", "cooked")


def _spelt(pattern: str, rule: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {rule} (found {text!r:.60})")
        return text

    return AfterValidator(check)


def _one_of(what: str, valid: Collection[str]) -> AfterValidator:
    def check(text: str) -> str:
        try:
            return as_listed(what, text, valid)
        except UnknownNameError as error:
            raise ValueError(str(error)) from None

    return AfterValidator(check)


_Name = Annotated[
    str,
    _spelt("[A-Za-z]{1,40}", "up to 40 letters with no space, such as PowerBank"),
    AfterValidator(lambda name: name[0].upper() + name[1:]),
]
_State = Annotated[str, _spelt("[a-z][a-z_]{0,39}", "one word of up to 40 letters, such as charged"), AnyCase]
_Words = Annotated[str, _spelt("[a-z][a-z ]{0,39}", "up to 40 letters and spaces, such as plug in"), AnyCase]
_Metres = Annotated[float, Field(ge=0.001, le=3)]
#: Lets a key with nothing after it stand for an empty mapping.
_OrNothing = BeforeValidator(lambda value: {} if value is None else value)
_Limited = Field(max_length=MOST_ENTRIES)


class NewType(FileModel):
    model_config = ConfigDict(populate_by_name=True)

    can: Annotated[tuple[Annotated[Ability, _one_of("ability", ABILITIES)], ...], NoneOrMore] = ("pickup",)
    #: Width, height and depth.
    size: tuple[_Metres, _Metres, _Metres] = (0.1, 0.1, 0.1)
    mass: float = Field(0.2, gt=0, le=1000)
    materials: Annotated[tuple[Annotated[str, _one_of("material", MATERIALS)], ...], NoneOrMore] = ()
    #: A scene with none gets one, in or on the first of these types that it has.
    places: Annotated[tuple[_Name, ...], NoneOrMore] = Field((), alias="in")


class NewState(FileModel):
    types: Annotated[tuple[_Name, ...], Field(min_length=1), NoneOrMore]
    #: The state that it replaces, which objects start in.
    opposite: _State | None = None


class NewAction(FileModel):
    makes: _State
    #: The states in which the target refuses it.
    unless: Annotated[tuple[_State, ...], NoneOrMore] = ()
    skill: Annotated[Skill, AnyCase] = "carry"
    meaning: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    words: Annotated[tuple[_Words, ...], Field(max_length=20), NoneOrMore] = ()

    def as_verb(self, name: str) -> Verb:
        return Verb(
            name,
            ON_OBJECT,
            " ".join((self.meaning or f"make it {self.makes}").split()),
            words=self.words,
            participle=self.makes,
            skill=self.skill,
            ability=ability_for(self.makes),
            unless=tuple(Blocker(state, f"it is {state}") for state in self.unless),
            makes=self.makes,
        )


class Extension(FileModel):
    """The file's content. An episode's settings carry it whole, so a record needs no file."""

    version: Version = 1
    types: Annotated[dict[_Name, Annotated[NewType, _OrNothing]], _Limited, _OrNothing] = {}
    states: Annotated[dict[_State, NewState], _Limited, _OrNothing] = {}
    actions: Annotated[dict[_Name, NewAction], _Limited, _OrNothing] = {}

    def states_of(self, kind: str) -> list[tuple[State, State | None]]:
        """Return each added state that the type has, with its opposite."""
        return [
            (state, entry.opposite)
            for state, entry in self.states.items()
            if kind.casefold() in map(str.casefold, entry.types)
        ]

    def abilities_of(self, kind: str) -> frozenset[Ability]:
        """Return the abilities that the file gives to a type."""
        own = self.types[kind].can if kind in self.types else ()
        return frozenset((*own, *(state for pair in self.states_of(kind) for state in pair if state)))

    def vocabulary(self, rules: RulesName = "thor") -> Vocabulary:
        """Return the household's vocabulary with the additions after its own entries."""
        base = RULES[rules]
        if not (self.types or self.states or self.actions):
            return base
        kinds = {**base.kinds, **dict.fromkeys(self.types, frozenset[Ability]())}
        states = dict(base.states)
        for state, entry in self.states.items():
            states |= {state: entry.opposite} | ({entry.opposite: state} if entry.opposite else {})
        return replace(
            base,
            verbs=(*base.verbs, *(entry.as_verb(name) for name, entry in self.actions.items())),
            kinds={kind: abilities | self.abilities_of(kind) for kind, abilities in kinds.items()},
            states=states,
        )


NO_EXTENSION = Extension.model_construct()


def read_extension(path: Path | None) -> Extension:
    """Read and check the file, if there is one. An error names its line and field."""
    if path is None:
        return NO_EXTENSION
    document = Document.read(path)
    extension = document.parse(Extension)
    vocabulary = extension.vocabulary()
    if vocabulary is VOCABULARY:
        raise document.error((), "it adds nothing. Give types, states or actions")
    for section, (taken, check) in _SECTIONS.items():
        # Keys are taken as they are written, so that an error finds their line.
        keys, entries = list(document.data.get(section) or ()), getattr(extension, section).values()
        names = [(key, str(key).strip()) for key in keys]
        if section == "states":
            names += [(key, each.opposite) for key, each in zip(keys, entries, strict=False) if each.opposite]
        if (index := first_repeat([*taken, *(name for _, name in names)])) is not None:
            key, name = names[index - len(taken)]
            raise document.error((section, key), f"the name {name} is taken. Choose another")
        for key, entry in zip(keys, entries, strict=True):
            with document.at(section, key):
                check(entry, vocabulary)
    return extension


def _check_type(entry: NewType, vocabulary: Vocabulary) -> None:
    if "slice" in entry.can:
        raise InputError("a new type has no pieces, so it cannot have `slice`. Add a state such as chopped")
    for place in entry.places:
        if "receptacle" not in vocabulary.kinds[as_listed("type", place, vocabulary.kinds)]:
            raise InputError(f"{place} cannot hold things")


def _check_state(entry: NewState, vocabulary: Vocabulary) -> None:
    for kind in entry.types:
        as_listed("type", kind, vocabulary.kinds)


def _check_action(entry: NewAction, vocabulary: Vocabulary) -> None:
    for state in (entry.makes, *entry.unless):
        as_listed("state", state, vocabulary.states)
    if entry.makes in _BY_APPLIANCE:
        raise InputError(f"only an appliance makes things {entry.makes}. Add a state of your own")
    if vocabulary.states[entry.makes] in entry.unless:
        raise InputError(f"it could never make anything {entry.makes}. Take the opposite out of `unless`")
    for words in entry.words:
        if len(owners := [verb.name for verb in vocabulary.verbs if words in verb.words]) > 1:
            raise InputError(f"{words!r} would mean both {owners[0]} and {owners[1]}. Choose other words")


#: For each section, the names that are built in, and the check of an entry.
_SECTIONS: dict[str, tuple[set[str], Any]] = {
    "types": ({*VOCABULARY.kinds, "Unknown"}, _check_type),
    "states": ({*ABILITIES, *RULES["real"].states}, _check_state),
    "actions": ({verb.name for verb in VOCABULARY.verbs}, _check_action),
}
