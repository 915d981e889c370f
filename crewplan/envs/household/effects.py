"""What follows by itself from where things are: heat, cold, water and coffee."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from crewplan.core.briefing import Treatment, Vocabulary
from crewplan.core.things import OPPOSITE, State, Thing, hosts
from crewplan.envs.household.vocabulary import VOCABULARY

#: For how many seconds each thing, by id, has been under each treatment that is not yet over.
Progress = Mapping[tuple[str, Treatment], float]


def brought_into(thing: Thing, *states: State, opposites: Mapping[State, State | None] = OPPOSITE) -> Thing:
    """Return the thing in those states, and out of their opposites."""
    now = (thing.states - {opposites.get(state) for state in states}).union(states)
    return replace(thing, states=now, liquid=thing.liquid if "filled" in now else None)


def filled_with(vessel: Thing, liquid: str) -> Thing:
    return replace(brought_into(vessel, "filled"), liquid=liquid)


def liquid_in(vessel: Thing) -> str | None:
    """What a vessel holds. One that a scene has filled with no word of what counts as holding water."""
    return (vessel.liquid or "water") if "filled" in vessel.states else None


def switched(things: Mapping[str, Thing]) -> dict[str, Thing]:
    """Turn each burner and basin on or off, as its knob or tap has it."""
    settled = dict(things)
    switches = [thing for thing in things.values() if thing.controls is not None]
    running = {switch.controls for switch in switches if "on" in switch.states}
    for switch in switches:
        worked = settled[str(switch.controls)]
        if (worked.id in running) != ("on" in worked.states):
            settled[worked.id] = brought_into(worked, "on" if worked.id in running else "off")
    return settled


def settle(
    things: Mapping[str, Thing], vocabulary: Vocabulary = VOCABULARY, worked: Collection[str | None] = ()
) -> dict[str, Thing]:
    """Apply every treatment that takes no time. `worked` has the ids of what was just switched or shut."""
    settled = switched(things)
    for key, treatment in list(_under_way(settled, vocabulary, worked)):
        if not treatment.seconds:
            settled[key] = _treated(settled[key], treatment)
    return settled


def advance(
    things: Mapping[str, Thing], progress: Progress, seconds: float, vocabulary: Vocabulary
) -> tuple[list[Thing], Progress]:
    """Let time pass. Return the things whose treatment is now over, and the progress of the rest."""
    if not any(treatment.seconds for treatment in vocabulary.treatments):
        return [], {}
    done: dict[str, Thing] = {}
    going = {}
    for key, treatment in _under_way(things, vocabulary, ()):
        so_far = progress.get((key, treatment), 0.0) + seconds
        if round(so_far, 6) >= treatment.seconds:
            done[key] = _treated(done.get(key, things[key]), treatment)
        else:
            going[key, treatment] = so_far
    return list(done.values()), going


def long_settled(things: Mapping[str, Thing], vocabulary: Vocabulary) -> dict[str, Thing]:
    """Settle a scene before its start. What needs no switch, such as a fridge's cold, has had its time."""
    settled = settle(things, vocabulary)
    for key, treatment in list(_under_way(settled, vocabulary, ())):
        if treatment.host_state is None:
            settled[key] = _treated(settled[key], treatment)
    return settled


def _under_way(
    things: Mapping[str, Thing], vocabulary: Vocabulary, worked: Collection[str | None]
) -> Iterator[tuple[str, Treatment]]:
    """Yield each thing's id with each treatment that it is under and that would change it."""
    appliances = vocabulary.appliances
    # Most things lie straight on plain furniture, and one pass finds the few other places.
    used = things.keys() & {thing.place for thing in things.values()}
    places = {key for key in used if things[key].place or things[key].kind in appliances}
    for thing in things.values():
        if thing.place not in places or "pickup" not in thing.abilities:
            continue
        for host in hosts(thing, things):
            for treatment in vocabulary.treatments if host.kind in appliances else ():
                if (
                    host.kind in treatment.hosts
                    and treatment.host_state in (None, *host.states)
                    and (host.id in worked or not treatment.at_switch)
                    and treatment.takes(thing.kind, thing.abilities)
                    and treatment.needs in (None, *thing.states)
                    and treatment.in_liquid in (None, liquid_in(things[thing.place]))
                    and not thing.states.issuperset(treatment.makes)
                ):
                    yield thing.id, treatment


def _treated(thing: Thing, treatment: Treatment) -> Thing:
    return replace(brought_into(thing, *treatment.makes), liquid=treatment.liquid or thing.liquid)
