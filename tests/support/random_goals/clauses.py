"""One writer for each kind of clause. Each takes what it needs from a draft, and returns its clauses."""

from crewplan.core.things import CONTAINERS, HOLLOW
from crewplan.envs.household.person import person_in
from crewplan.geometry.relations import room_at
from crewplan.planner.household.search.lexicon import usual_places
from tests.support.random_goals.draft import CUPBOARDS, MEANS, SURFACES, NoFitError

_FRUIT = ("Apple", "Potato", "Tomato")


def next_to(d):
    def in_the_open(kind):
        return all(d.under(each) and d.under(each)[0].kind in SURFACES for each in d.all_of(kind))

    mark = d.small(in_the_open)
    d.shared |= d.holding(mark)
    return [{"put": d.small(), "next_to": mark}]


def on_top(d):
    kind = d.small()
    place = d.share("Microwave", "Safe") if d.rng.random() < 0.4 else d.place_for(kind)
    return [{"put": kind, "on_top": place}]


def inside(d):
    kind = d.small()
    return [{"put": kind, "inside": d.place_for(kind, among=(*CUPBOARDS, "GarbageCan"))}]


def _rooms_of(d, *kinds):
    if not d.scene.rooms:
        raise NoFitError
    return {room_at(thing.box.ground, d.scene.rooms) for thing in d.all_of(*kinds)}


def room(d):
    kind = d.small()
    d.shared.add(name := d.choose({each.kind for each in d.scene.rooms} - _rooms_of(d, kind)))
    return [{"put": kind, "room": name}]


def away(d):
    def home(kind):
        return next((place for place in usual_places(kind) if d.all_of(place)), None)

    kind = d.small(lambda kind: home(kind) in (*SURFACES, *CUPBOARDS))
    d.setup.append({"move": kind, "to": d.share("Floor")})
    d.share(home(kind))
    return [{"put": kind, "away": True}]


def bring(d):
    return [{"bring": d.small()}]


def _last_stand(d):
    """Only one clause may need a robot at the end, since a ban may leave just one to do it."""
    if "robot" in d.taken:
        raise NoFitError
    d.taken.add("robot")


def hold(d):
    _last_stand(d)
    return [{"hold": d.small(), "near": d.share(*SURFACES, "FloorLamp", "Fridge")}]


def visit(d):
    return [{"once": {"visit": d.share("Fridge", "GarbageCan", "Bed", "Sofa", "Toilet")}}, d.put()]


def apart(d):
    kind = d.several(2)
    kinds = [place for place in (*SURFACES, "Cabinet", "Drawer") if len(d.all_of(place)) > 2]
    return [{"put": kind, "count": 2, "in": d.place_for(kind, among=kinds), "apart": True}]


def together(d):
    kinds = [d.small(), d.small()]
    return [{"put": kinds, "in": d.place_for(*kinds), "together": True}]


def was(d):
    state, appliance = d.rng.choice([("cold", "Fridge"), ("hot", "Microwave")])
    d.share(appliance)
    kind = d.take(*_FRUIT)
    return [{"put": {"type": kind, "was": state}, "in": d.place_for(kind)}]


def state(d):
    kind = d.dirty("Bowl", "Cup", "Mug", "Plate", "Cloth")
    return [{"put": {"type": kind, "state": "clean"}, "in": d.place_for(kind)}]


def material(d):
    def of(name):
        return {each.kind for each in d.scene.things if name in each.materials and "pickup" in each.abilities}

    name = d.choose({name for each in d.scene.things for name in each.materials if 0 < len(of(name)) <= 3})
    kinds = [d.take(kind) for kind in sorted(of(name))]
    if set(kinds) & set(MEANS):
        raise NoFitError
    return [{"put": {"type": kinds, "material": name}, "in": d.place_for(*kinds)}]


def source(d):
    kind = d.small()
    origin = d.choose(d.holding(kind))
    d.setup.append({"add": kind, "to": d.place_for(kind)})
    others = set(SURFACES) - {d.setup[-1]["to"]}
    return [{"put": {"type": kind, "from": origin}, "count": "all", "in": d.place_for(kind, among=others)}]


def but(d):
    kinds = [d.small(), d.small(), d.small()]
    if len(d.all_of(*kinds)) > 5:
        raise NoFitError
    return [{"put": {"type": kinds, "except": kinds[0]}, "count": "all", "in": d.place_for(*kinds)}]


def which(d):
    kind, word = d.small(), d.rng.choice(["largest", "smallest"])
    place = d.place_for(kind, among=[each for each in SURFACES if len(d.all_of(each)) > 1])
    if min(each.box.size[0] * each.box.size[2] for each in d.all_of(place)) < 0.2:
        raise NoFitError
    return [{"put": kind, "in": {"type": place, "which": word}}]


def labels(d):
    kind, label = d.several(2), f"it{len(d.goal)}"
    first = d.place_for(kind)
    last = d.place_for(kind, among=set(SURFACES) - {first})
    return [{"once": {"put": {"type": kind, "as": label}, "in": first}}, {"put": label, "in": last}]


def clear(d):
    def is_light(kind):
        loads = [each.kind for each in d.contents(kind) if "pickup" in each.abilities]
        return 0 < len(loads) <= 4 and not set(loads) & {*d.taken, *d.shared, *MEANS}

    kind = d.take(*filter(is_light, SURFACES))
    d.taken |= {each.kind for each in d.contents(kind)}
    d.share(*SURFACES)
    return [{"clear": kind}]


def either(d):
    return [{"either": [d.put(), d.put()]}]


def once(d):
    return [{"once": d.put()}]


def order(d):
    steps = [d.put() for _ in range(d.rng.randint(2, 3))]
    if d.order or d.rng.random() < 0.5:
        return [{"order": steps}]
    d.order = steps
    return steps


def branch(d):
    if d.rng.random() < 0.5:
        condition = {"make": d.switched(d.rng.choice(["on", "off"])), "state": "on"}
    else:
        condition = {"exists": (kind := d.small())}
        d.setup += [{"remove": kind}] * d.rng.randrange(2)
    return [{"if": condition, "then": [d.put()], "else": [d.put()]}]


def when(d):
    lamp = d.switched("off")
    d.setup.append({"set": lamp, "to": "on", "at_s": d.rng.choice([10, 30, 60])})
    return [{"when": {"make": lamp, "state": "on"}, "then": [d.put()]}]


def lasting(d):
    return [{"make": d.switched("off"), "state": "on", "for": d.rng.choice([60, 120])}]


def within(d):
    return [d.put() | {"within": 1800 if d.scene.rooms else 600}]


def by(d):
    d.shared.add(robot := d.rng.choice(["Alice", "Bob"]))
    return [d.put() | {"by": robot}]


def whether(d):
    return [{"whether": {"make": d.switched(d.rng.choice(["on", "off"])), "state": "on"}}]


def how_many(d):
    return [{"how_many": d.several(d.rng.randint(1, 3))}]


def where(d):
    return [{"where": d.small(lambda kind: len(d.all_of(kind)) == 1)}]


def prepare(d):
    needs = {
        "toast": ("Bread", "Plate", "Toaster"),
        "coffee": ("Mug", "CoffeeMachine"),
        "salad": ("Lettuce", "Tomato", "Bowl", "Plate"),
        "sandwich": ("Bread", "Lettuce", "Tomato", "Plate", "Toaster"),
        "breakfast": ("Bread", "Plate", "Toaster", "Mug", "CoffeeMachine"),
    }
    dish = d.choose(needs)
    d.tap()
    d.share("Knife")
    for kind in needs[dish]:
        d.take(kind)
    return [
        {"prepare": dish} | ({"in": d.share("CounterTop", "DiningTable")} if d.rng.random() < 0.4 else {})
    ]


def liquid(d):
    name = d.rng.choice(["water", "coffee", "wine"])
    d.tap()
    d.share({"water": "Faucet", "coffee": "CoffeeMachine", "wine": "WineBottle"}[name])
    kind = d.take("Mug") if name == "coffee" else d.take("Cup", "Mug", "Bowl")
    d.setup.append({"set": kind, "to": "empty"})
    return [{"make": kind, "state": "filled", "liquid": name}]


def using(d):
    tool = d.share("Microwave", "Pan")
    if tool == "Pan":
        d.share("StoveBurner")
        d.share("StoveKnob")
    return [{"make": d.take("Potato"), "state": "cooked", "using": tool}]


def _unneeded(d, fits):
    needed = d.needed()
    return d.take(*(each.kind for each in d.scene.things if each.kind not in needed and fits(each)))


def ban_action(d):
    if any(key in str(d.goal) for key in ("how_many", "'all'", "exists")):  # They need every door opened.
        raise NoFitError
    shut = {kind for kind in CONTAINERS if all("closed" in each.states for each in d.all_of(kind))}
    return [{"do": "open", "what": _unneeded(d, lambda each: each.kind in shut)}]


def ban_object(d):
    def stands_clear(thing):
        return "pickup" in thing.abilities and "receptacle" not in thing.abilities and not in_use(thing)

    def in_use(thing):
        return any(kind in HOLLOW for kind in d.holding(thing.kind))

    return [{"do": d.rng.choice(["touch", "move"]), "what": _unneeded(d, stands_clear)}]


def ban_place(d):
    return [{"do": "put", "to": _unneeded(d, lambda each: each.kind in SURFACES)}]


def _spare_robot(d):
    return d.choose({"Bob"} - d.shared)


def ban_robot(d):
    return [{"by": _spare_robot(d)}]


def ban_room(d):
    """One robot is kept out, so the other can go wherever the work is."""
    return [{"enter": d.choose({each.kind for each in d.scene.rooms}), "by": _spare_robot(d)}]


def closed_room(d):
    """All are kept out of a room that holds nothing needed, and that leads nowhere."""
    if any(key in str(d.goal) for key in ("how_many", "'all'", "exists", "which", "clear")):
        raise NoFitError
    used = _rooms_of(d, *d.needed() - {"Floor"}) | d.shared
    if "bring" in str(d.goal):
        used.add(room_at(person_in(d.scene).box.ground, d.scene.rooms))
    if any(change.get("to") == "Floor" for change in d.setup):  # That is at the start.
        used.add(room_at(d.scene.start, d.scene.rooms))
    return [{"enter": d.choose(kind for kind in d.dead_ends() if kind not in used)}]


CLAUSES = {
    "next_to": next_to, "on_top": on_top, "inside": inside, "room": room, "away": away, "bring": bring,
    "hold": hold, "visit": visit, "apart": apart, "together": together, "was": was, "state": state,
    "material": material, "from": source, "except": but, "which": which, "labels": labels, "clear": clear,
    "either": either, "once": once, "order": order, "if": branch, "when": when, "for": lasting,
    "within": within, "by": by, "whether": whether, "how_many": how_many, "where": where,
    "prepare": prepare, "liquid": liquid, "using": using,
}  # fmt: skip
#: These are written last, round what the clauses need.
BANS = {
    "ban_action": ban_action, "ban_object": ban_object, "ban_place": ban_place, "ban_robot": ban_robot,
    "ban_room": ban_room, "closed_room": closed_room,
}  # fmt: skip
