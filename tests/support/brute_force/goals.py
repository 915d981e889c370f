"""Random goals about the tiny house, as plain data with every list spelt out."""

from tests.support.brute_force.episodes import ROBOTS

_THINGS = ("Mug", "Mug", "Bowl", "Apple", "Potato", "Potato", "PotatoSliced", "Mug|1", "Potato|2")
_PLACES = (
    "Desk",
    "Desk",
    "Sofa",
    "Fridge",
    "Microwave",
    "Sink",
    "SinkBasin",
    "Bowl",
    "Floor",
    "Person",
    "Desk|1",
)
_STATES = {
    "Mug": ("clean", "dirty", "filled", "empty", "cold"), "Bowl": ("clean", "filled", "hot"),
    "Apple": ("sliced", "cold", "hot"), "Potato": ("sliced", "cooked", "cold"),
    "PotatoSliced": ("cooked", "cold"),
    "Fridge": ("open", "closed"), "Microwave": ("open", "closed", "on"), "DeskLamp": ("on", "off"),
}  # fmt: skip
_ROOMS = ("kitchen", "bedroom")
_DEEDS = ("touch", "move", "put", "open", "close", "switch_on", "slice", "clean", "fill", "empty")
_EFFECTS = ("put", "put", "put", "make", "make", "clear", "hold", "visit")
_OTHERS = ("either", "all", "once", "once", "order", "order", "if", "when", "when", "exists", "nothing")


class GoalWriter:
    def __init__(self, rng):
        self._rng, self._labels, self._timed = rng, {}, True

    def goal(self):
        rng = self._rng
        goal = {"goal": [self._clause(2) for _ in range(rng.choice([1, 1, 2]))]}
        if rng.random() < 0.12:
            goal["goal"] = [*goal["goal"][1:], *(self._question() for _ in range(rng.randint(1, 2)))]
        if rng.random() < 0.08:
            goal["order"] = [self._effect(), self._effect()]
        if rng.random() < 0.3:
            self._timed = False
            goal["never"] = [self._ban()]
        return goal

    def _maybe(self, chance, **keys):
        return {key: make() for key, make in keys.items() if self._rng.random() < chance}

    def _one(self, options):
        return self._rng.choice(options)

    def _selector(self, names=_THINGS, labelled=True):
        rng, name = self._rng, self._one(names)
        known = [label for label, its in self._labels.items() if its in names]
        if labelled and known and rng.random() < 0.6:
            return {"type": [self._one(known)]}
        states = _STATES.get(name.split("|")[0])
        selector = {"type": [name, *[self._one(names)] * (rng.random() < 0.15)]}
        if names is _THINGS:
            selector = {} if rng.random() < 0.03 else selector
            selector |= self._maybe(0.04, material=lambda: [self._one(("Ceramic", "Food"))])
            selector |= self._maybe(0.05, **{"from": lambda: [self._selector(_PLACES, False)]})
        if states:
            selector |= self._maybe(
                0.06, **dict.fromkeys(("state", "was", "began"), lambda: [self._one(states)])
            )
        selector |= self._maybe(
            0.03,
            room=lambda: self._one(_ROOMS),
            near=lambda: [self._selector(("Fridge", "Sofa", "Desk"), False)],
            which=lambda: self._one(("middle", "largest", "smallest", "highest", "lowest")),
            **{"except": lambda: [self._selector(names, False)]},
        )
        if labelled and len(self._labels) < 2 and rng.random() < 0.2:
            self._labels[selector.setdefault("as", f"x{len(self._labels)}")] = name
        return selector

    def _effect(self):
        rng, kind = self._rng, self._one(_EFFECTS)
        count = self._maybe(0.3, count=lambda: self._one((2, "all", "all")))
        if kind == "put":
            clause = {"put": [self._selector(labelled=not count)], **count, **self._place()}
            if rng.random() < 0.2:
                clause["put"] = [{"type": [name]} for name in rng.sample(("Mug", "Apple", "Potato"), 2)]
        elif kind == "make":
            state = self._one(_STATES[name := self._one(list(_STATES))])
            clause = {"make": [self._selector((name,), not count)], "state": state, **count}
            clause |= self._maybe(0.5 * (state == "filled"), liquid=lambda: self._one(("water", "wine")))
            clause |= self._maybe(0.15, using=lambda: [self._selector(_PLACES) for _ in range(3)])
        elif kind == "hold":
            clause = {"hold": self._selector()} | self._maybe(0.5, near=lambda: [self._selector(_PLACES)])
        else:
            clause = {kind: self._selector(_PLACES if kind == "clear" or rng.random() < 0.7 else _THINGS)}
        clause |= self._maybe(0.2, by=lambda: self._one(ROBOTS))
        return clause | self._maybe(0.1 * self._timed, **{"for": lambda: self._one((10, 20, 50, 150))})

    def _place(self):
        relation = self._one(("in", "in", "in", "inside", "on_top", "next_to", "room", "away"))
        if relation in ("room", "away"):
            return {relation: self._one(_ROOMS) if relation == "room" else True}
        if relation == "next_to":
            return {relation: [self._selector(self._one((_THINGS, _PLACES))) for _ in range(2)]}
        places = [self._selector(_PLACES) for _ in range(self._rng.randint(1, 3))]
        return {relation: places} | self._maybe(0.3, **{self._one(("together", "apart")): lambda: True})

    def _clause(self, depth):
        def some(least=1):
            return [self._clause(depth - 1) for _ in range(self._rng.randint(least, 2))]

        kind = self._one(_OTHERS) if depth and self._rng.random() < 0.25 * depth else None
        match kind:
            case None:
                clause = self._effect()
            case "either" | "all":
                clause = {kind: some(2)}
            case "order":
                clause = {kind: (steps := some(2)) + steps[:1] * (self._rng.random() < 0.2)}
            case "once":
                clause = {kind: self._clause(depth - 1)}
            case "if" | "when":
                clause = {kind: self._clause(depth - 1), "then": some()}
                clause |= self._maybe(0.6 * (kind == "if"), **{"else": some})
            case _:
                clause = {kind: self._selector() if kind == "exists" else True}
        return clause | self._maybe(0.1 * self._timed, within=lambda: self._one((5, 20, 60)))

    def _question(self):
        kind = self._one(("whether", "how_many", "where"))
        return {kind: self._clause(1) if kind == "whether" else self._selector(labelled=False)}

    def _ban(self):
        robot = self._maybe(0.4, by=lambda: self._one(ROBOTS))
        match self._one(("do", "do", "enter", "clause")):
            case "enter":
                return {"enter": self._one(_ROOMS), **robot}
            case "clause":
                return self._clause(1)
        ban = {"do": self._one(_DEEDS), **robot}
        ban |= self._maybe(0.8, what=lambda: [self._selector(self._one((_THINGS, _THINGS, _PLACES)))])
        return ban | self._maybe(0.6 * (ban["do"] == "put"), to=lambda: [self._selector(_PLACES)])
