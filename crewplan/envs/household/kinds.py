"""Every type of object in the iTHOR rooms, by what some object of that type can do."""

from collections.abc import Mapping

from crewplan.core.things import PERSON, Ability

_BY_ABILITIES: Mapping[tuple[Ability, ...], str] = {
    (): "Curtains GarbageBag Painting Poster RoomDecor VacuumCleaner",
    ("break",): "ShowerGlass Window",
    ("dirty", "break"): "Mirror",
    ("fill",): "HousePlant",
    ("open",): "Blinds ShowerCurtain",
    ("open", "break"): "ShowerDoor",
    ("pickup",): (
        "AlarmClock AluminumFoil AppleSliced BaseballBat BasketBall Boots ButterKnife CD CreditCard "
        "DishSponge Dumbbell Fork HandTowel KeyChain Knife Ladle LettuceSliced Newspaper PaperTowelRoll "
        "Pen Pencil PepperShaker Pillow Plunger RemoteControl SaltShaker ScrubBrush SoapBar SoapBottle "
        "Spatula Spoon SprayBottle TableTopDecor TeddyBear TennisRacket TissueBox ToiletPaper "
        "TomatoSliced Towel Watch"
    ),
    ("pickup", "break"): "Statue Vase",
    ("pickup", "break", "fill"): "Bottle WineBottle",
    ("pickup", "cook"): "BreadSliced EggCracked PotatoSliced",
    ("pickup", "dirty"): "Cloth",
    ("pickup", "fill"): "WateringCan",
    ("pickup", "open"): "Book",
    ("pickup", "open", "fill"): "Kettle",
    ("pickup", "open", "toggle", "break"): "Laptop",
    ("pickup", "receptacle"): "Footstool",
    ("pickup", "receptacle", "dirty"): "Pan",
    ("pickup", "receptacle", "dirty", "break"): "Plate",
    ("pickup", "receptacle", "dirty", "break", "fill"): "Bowl Cup Mug",
    ("pickup", "receptacle", "dirty", "fill"): "Pot",
    ("pickup", "receptacle", "open"): "Box",
    ("pickup", "slice"): "Apple Bread Lettuce Tomato",
    ("pickup", "slice", "break"): "Egg",
    ("pickup", "slice", "cook"): "Potato",
    ("pickup", "toggle"): "Candle",
    ("pickup", "toggle", "break"): "CellPhone",
    ("receptacle",): (
        "ArmChair Bathtub BathtubBasin Chair CoffeeTable CounterTop Desk DiningTable DogBed Dresser Floor "
        "GarbageCan HandTowelHolder Ottoman Shelf ShelvingUnit SideTable Sink SinkBasin Sofa Stool "
        "StoveBurner TVStand ToiletPaperHanger TowelHolder"
    ),
    ("receptacle", "dirty"): "Bed",
    ("receptacle", "open"): "Drawer Fridge LaundryHamper Safe Toilet",
    ("receptacle", "open", "break"): "Cabinet",
    ("receptacle", "open", "toggle"): "Microwave",
    ("receptacle", "toggle"): "Toaster",
    ("receptacle", "toggle", "break"): "CoffeeMachine",
    ("toggle",): "DeskLamp Faucet FloorLamp LightSwitch ShowerHead StoveKnob",
    ("toggle", "break"): "Desktop Television",
}

#: PettingZoo numbers the types in this order, so a new one goes last.
KINDS: Mapping[str, frozenset[Ability]] = dict(
    sorted(
        (kind, frozenset(abilities)) for abilities, kinds in _BY_ABILITIES.items() for kind in kinds.split()
    )
) | {PERSON: frozenset({"receptacle"})}
