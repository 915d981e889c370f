"""What "if", "unless" and "otherwise" do to the steps around them."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.core.things import ABILITY_FOR, OPPOSITE
from crewplan.planner.household.reader.referents import Referent, Referents
from crewplan.planner.household.reader.steps import Step, Test
from crewplan.planner.household.reader.syntax import Clause, Mention


class Conditions:
    def __init__(self, referents: Referents) -> None:
        self._referents = referents
        #: What the steps now being read depend on.
        self.current: Test | None = None
        self._last: Test | None = None

    def otherwise(self, clause: Clause) -> None:
        if self._last is None:
            raise RefusalError(f'"{clause.text}" follows no "if" that I can reverse')
        self.current = replace(self._last, negate=not self._last.negate)

    def apply(self, clause: Clause, before: list[Step], following: Clause | None) -> None:
        """Apply an "if" to the steps before it in its sentence, or else to those that follow."""
        part = clause.parts[0]
        if len(clause.parts) > 1 or not part.objects or clause.verb.action not in ("be", "switch", "leave"):
            raise RefusalError(f'I can only test one state or place, which "{clause.text}" is not')
        leads = (
            following is not None and following.link in ("", ",", "then") and following.mood != "otherwise"
        )
        trails = bool(before) and not (leads and following and following.link != "then")
        wanted = OPPOSITE.get(part.state) if clause.negated and part.state else part.state
        undoes = part.state if clause.negated else wanted and OPPOSITE.get(wanted)
        if trails and undoes and part.objects[0].pronoun and all(step.state == undoes for step in before):
            return  # "turn it off if it is on"
        about_them = not trails and following is not None and following.is_about_them
        if about_them and part.state and (len(part.objects) > 1 or " or " in part.objects[0].text):
            # "If the tap or the light is on, turn it off" is about each that is on.
            kinds = tuple(kind for noun in part.objects for kind in noun.kinds)
            part.objects = [Mention(clause.text, kinds=kinds, count="all")]
        things, on = self._subjects(clause)
        governed = all(step.what in things for step in before) if trails else about_them
        picks_out = not clause.negated or (wanted is not None and on is None)
        if governed and picks_out and all(thing.count == "all" for thing in things):
            for thing in things:  # "wash the mugs if they are dirty"
                thing.state, thing.on = wanted or thing.state, on or thing.on
            return
        if len(things) > 1:
            raise RefusalError(f'I can only test one thing at a time, not "{clause.text}"')
        self._last = Test(replace(things[0]), part.state, on, clause.negated)
        if governed and not clause.negated:
            things[0].state, things[0].on = things[0].state or part.state, things[0].on or on
        if part.objects[0].pronoun and not (part.state or on):  # "and the book too, if there is one"
            before = [step for step in before if things[0] in (step.what, step.to)] or before
        for step in before if trails else ():
            step.only_if = self._last
        self.current = None if trails else self._last

    def _subjects(self, clause: Clause) -> tuple[list[Referent], Referent | None]:
        """The things that a condition is about, and the place that it asks of them."""
        part = clause.parts[0]
        need = ABILITY_FOR[part.state] if part.state else None
        things = [one for noun in part.objects for one in self._referents.resolve(noun, need, "object")]
        places = [phrase for phrase in part.phrases if phrase.noun.role != "scenery"]
        if len(places) > 1 or any(phrase.relation != "in" for phrase in places):
            raise RefusalError(f'I can only test whether something is in or on a place, not "{clause.text}"')
        on = (
            self._referents.resolve(places[0].noun, "receptacle", "source", tuple(things))[:1]
            if places
            else []
        )
        self._referents.remember("source", on)
        self._referents.remember("object", things)
        return things, next(iter(on), None)


def join_conditions(clauses: list[Clause]) -> list[Clause]:
    """Make one condition of "if the tap is on or the light is on"."""
    if len(clauses) == 2 and clauses[0].mood == "if" and all(n.pronoun for n in clauses[0].parts[0].objects):
        return [
            replace(clauses[1], link="."),
            replace(clauses[0], link=","),
        ]  # "if it is on, turn off the tap"
    joined: list[Clause] = []
    for clause in clauses:
        if not (joined and joined[-1].mood == clause.mood == "if" and clause.link in ("and", "or")):
            joined.append(clause)
        elif joined[-1].parts[0].state == clause.parts[0].state and clause.negated == joined[-1].negated:
            joined[-1].parts[0].objects += clause.parts[0].objects
        else:
            raise RefusalError(f'I can test only one state at a time, so not also "{clause.text}"')
    return joined
