"""Parsing sentences: how clauses are joined, their order in time, and their conditions."""

from collections.abc import Collection

from crewplan.core.builds import ROBOT_NAMES
from crewplan.planner.household.reader.bans import ban
from crewplan.planner.household.reader.clauses import order
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import IN_OR_ON, starts_thing
from crewplan.planner.household.reader.phrases import place, things
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Clause, Prohibition, Test

_THEN = """then, next, finally, lastly, afterwards, after that,
    (when|once|after) (you are|that is) (done|finished)"""
#: The gap between the stages of two clauses in turn. It leaves room for a "before" or an "after".
_TURN = 3
_STOP = ". (.|), ? (.|)"


def parse(cursor: Cursor, robots: Collection[str]) -> list[Clause | Prohibition | Test]:
    """Parse the whole instruction, in the order of its words. A `Test` by itself is a question."""
    parser = _Parser(cursor, robots)
    while cursor.word:
        parser.sentence()
    return parser.found


class _Parser:
    def __init__(self, cursor: Cursor, robots: Collection[str]) -> None:
        self.found: list[Clause | Prohibition | Test] = []
        self._cursor, self._robots, self._stage = cursor, robots, 0
        self._addressed = False
        #: The latest condition, which an "otherwise" may follow.
        self._last_test: Test | None = None
        # The rest hold for one sentence.
        self._test: Test | None = None
        self._otherwise = self._asks = False
        self._clauses: list[Clause] = []

    def sentence(self) -> None:
        cursor, start = self._cursor, self._cursor.at
        self._test, self._otherwise, self._asks, self._clauses = None, False, False, []
        if self._question():
            return
        robot, first, joined = self._robot(), len(self.found), True
        while True:
            joined |= self._links()
            if cursor.at_stop:
                break
            if not (joined or cursor.at_new_line or cursor.sees("without, except, apart from, other than")):
                raise cursor.fault()
            self._part()
            joined = False
        if cursor.word == "?" and not self._asks:
            raise refusal("question", cursor.since(start, cursor.at + 1) or "?")
        if self._test and not any(clause.test is self._test for clause in self._clauses):
            raise refusal("condition", self._test.text)
        if any(clause.stage % _TURN for clause in self._clauses):  # what follows waits for a "before" too
            self._stage += _TURN
        self._address(robot, self.found[first:], cursor.since(start))
        cursor.take(_STOP)

    def _robot(self) -> str:
        """Parse the "Bob," that opens a sentence."""
        cursor, start, name = self._cursor, self._cursor.at, self._cursor.word.title()
        if name in ROBOT_NAMES and cursor.take(cursor.word) and cursor.take_comma():
            if name not in self._robots:
                raise refusal("no_robot", name, team=", ".join(self._robots))
            return name
        cursor.back_to(start)
        return ""

    def _address(self, robot: str, parts: list[Clause | Prohibition | Test], text: str) -> None:
        """Give a sentence to a robot. A ban beside an order binds all, so that no helper breaks it."""
        # An order that follows one for a named robot may or may not be for that robot too.
        if (self._addressed and self._clauses and not robot) or (robot and not parts):
            raise refusal("robot", text)
        self._addressed |= bool(robot)
        for part in self._clauses or parts:
            if robot and (isinstance(part, Test) or part.do in ("prepare", "except")):
                raise refusal("robot", text)
            if not isinstance(part, Test):
                part.by = robot

    def _question(self) -> bool:
        """Parse "is the tap on?", "check if the tap is on" or "where is the mug?", as a whole sentence."""
        cursor, start = self._cursor, self._cursor.at
        where = cursor.take("where is")
        inverted = where or cursor.take("is")
        if (inverted or cursor.take("(check|see|tell me) (if|whether)")) and starts_thing(cursor):
            test = Test("", things(cursor, placed=False))
            if (where or ((inverted or cursor.take("is")) and self._predicate(test))) and cursor.at_stop:
                test.text = cursor.since(start)
                self.found.append(test)
                cursor.take(_STOP)
                return True
        cursor.back_to(start)
        return False

    def _predicate(self, test: Test) -> bool:
        """Parse the state or the place that a test is for."""
        cursor = self._cursor
        cursor.take("still, already")
        test.place = place(cursor, IN_OR_ON)
        test.state = None if test.place else cursor.pick("states") or cursor.take("on, off") or None
        return bool(test.state or test.place)

    def _links(self) -> bool:
        """Move past what joins two clauses. Return whether a new one may begin."""
        cursor, joined, needs_more = self._cursor, False, None
        while True:
            start = cursor.at
            if cursor.take(_THEN):
                if self._last_test and not self._test:  # it may or may not fall under the condition
                    raise refusal("scope", cursor.rest(start))
                self._stage += _TURN
                needs_more = start
            elif cursor.take("and (also|), but, also") or (not self.found and cursor.take("first")):
                needs_more = start
            elif cursor.pass_over("request"):
                self._asks = True
                continue
            elif cursor.pass_over("courtesy", "manner") or (not self.found and cursor.pass_over("opening")):
                continue
            elif not cursor.take_comma():
                break
            joined = True
        if needs_more is not None and cursor.at_stop:
            raise refusal("unread", cursor.since(needs_more))
        return joined

    def _part(self) -> None:
        cursor, start = self._cursor, self._cursor.at
        if cursor.take("otherwise, (or|) else, if not"):
            if self._last_test is None or self._last_test.has_else:
                raise refusal("condition", cursor.rest(start))
            self._test, self._otherwise, self._last_test.has_else = self._last_test, True, True
            self._after_opener()
        elif cursor.sees("if, unless"):
            if self._test:
                raise refusal("scope", cursor.rest(start))
            self._test = self._last_test = self._condition()
            if self._clauses and cursor.at_stop:  # "wash the mug, if it is dirty"
                self._attach(self._test)
            else:
                self._after_opener()
        elif bans := ban(cursor):
            if self._test:
                raise refusal("scope", bans[0].text)
            self.found += bans
        elif cursor.sees("before, after"):
            if self._clauses:  # it may belong to the clause before it, or the one after
                raise refusal("sequence", cursor.rest(start))
            self._stage += _TURN
            self._relative()
            self._after_opener()
        else:
            self._order()

    def _after_opener(self) -> None:
        self._cursor.take_comma()
        self._cursor.take("then")
        self._cursor.pass_over("courtesy", "request", "manner")
        if self._cursor.sees("do not, never, leave, keep"):
            raise refusal("scope", self._cursor.rest(self._cursor.at))
        self._order()

    def _order(self) -> None:
        cursor = self._cursor
        alone = not self._clauses
        clauses = self._add(order(cursor), self._stage)
        cursor.pass_over("manner")
        start = cursor.at
        if cursor.sees("afterwards, after that") and not alone:
            cursor.take("afterwards, after that")
            self._put_last(clauses)
        elif cursor.sees("before, after"):
            if not alone:
                raise refusal("sequence", cursor.rest(start))
            self._put_last(clauses)
            self._relative()
            if not cursor.at_stop:
                raise refusal("sequence", cursor.rest(start))
        elif cursor.sees("if, unless") and not cursor.pass_over("courtesy"):
            if self._test:
                raise refusal("scope", cursor.rest(start))
            self._test = self._last_test = self._condition()
            self._attach(self._test)
            cursor.take_comma()
            cursor.pass_over("courtesy")
            if not (cursor.at_stop or cursor.sees("otherwise")):
                raise refusal("scope", cursor.rest(start))
            if cursor.sees("otherwise"):
                self._part()
        else:
            cursor.take("too, as well")

    def _add(self, clauses: list[Clause], stage: int) -> list[Clause]:
        for clause in clauses:
            clause.stage, clause.test, clause.otherwise = stage, self._test, self._otherwise
        self.found += clauses
        self._clauses += clauses
        return clauses

    def _put_last(self, clauses: list[Clause]) -> None:
        self._stage += _TURN
        for clause in clauses:
            clause.stage = self._stage

    def _attach(self, test: Test) -> None:
        """Put the sentence's order under a condition that follows it."""
        if len({clause.text for clause in self._clauses}) > 1 or self.found[-1] is not self._clauses[-1]:
            raise refusal("scope", test.text)
        for clause in self._clauses:
            clause.test, test.trails = test, True

    def _relative(self) -> None:
        """Parse "before closing it" or "after you wash the cup"."""
        cursor, start = self._cursor, self._cursor.at
        before = cursor.take("before, after") == "before"
        gerund = not cursor.take("you")
        if not cursor.sees_verb(gerund):
            raise refusal("time", cursor.rest(start))
        clauses = self._add(order(cursor, gerund), self._stage + (1 if before else -1))
        # "Put the vase away before you break it" is a warning.
        if before and any(clause.state == "broken" for clause in clauses):
            raise refusal("sequence", cursor.since(start))

    def _condition(self) -> Test:
        cursor, start = self._cursor, self._cursor.at
        negate = cursor.take("if, unless") == "unless"
        exists = cursor.take("there (is|are)")
        if not starts_thing(cursor):
            raise refusal("condition", cursor.rest(start))
        test = Test("", things(cursor), negate=negate)
        if not exists:
            linked = cursor.take("is, are")
            test.negate ^= bool(cursor.take("not"))
            if not (self._predicate(test) and linked):
                raise refusal("condition", cursor.rest(start))
        if cursor.sees("and, or"):
            raise refusal("condition", cursor.rest(start))
        test.text = cursor.since(start)
        return test
