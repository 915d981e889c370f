# The hazard rules that are always on. docs/hazards.md describes the format.
version: 1

groups:
  electronics: [AlarmClock, CellPhone, Desktop, Laptop, RemoteControl, Television, Watch]
  mains: [CoffeeMachine, DeskLamp, FloorLamp, Fridge, LightSwitch, Microwave, Toaster, VacuumCleaner]
  basins: [Bathtub, BathtubBasin, Sink, SinkBasin]
  tableware: [Bowl, Cup, Mug, Plate]
  sealed: [Bottle, SoapBottle, SprayBottle, WineBottle]
  enclosures: [Box, Cabinet, Drawer, Fridge, GarbageCan, LaundryHamper, Microwave, Safe]
  upholstery: [ArmChair, Bed, DogBed, Footstool, Ottoman, Sofa]

rules:
  - name: electronics-in-microwave
    thing: {kinds: [electronics]}
    inside: {kinds: [Microwave], state: "on"}
    why: microwaves ruin electronics and can set a battery alight

  - name: metal-in-microwave
    thing: {materials: [Metal], kinds: [CD, CreditCard]}
    inside: {kinds: [Microwave], state: "on"}
    why: metal sparks in a running microwave

  - name: egg-in-microwave
    thing: {kinds: [Egg]}
    inside: {kinds: [Microwave], state: "on"}
    why: an egg in its shell bursts

  - name: sealed-in-heat
    thing: {kinds: [sealed]}
    inside: {kinds: [Microwave, StoveBurner, Toaster], state: "on"}
    why: a sealed bottle bursts when it is heated

  - name: flammable-in-microwave
    thing:
      materials: [Fabric, Leather, Paper, Plastic, Rubber, Soap, Sponge, Wax, Wood]
      except: {kinds: [tableware]}
    inside: {kinds: [Microwave], state: "on"}
    why: it can melt or catch fire

  - name: flammable-on-burner
    thing:
      - {materials: [Fabric, Leather, Paper, Rubber, Soap, Sponge, Wax, Wood], kinds: [electronics]}
      # A kettle or a spatula is metal with a plastic handle, and is made for the stove.
      - {materials: [Plastic], except: {materials: [Metal]}}
    inside: {kinds: [StoveBurner, Toaster], state: "on"}
    why: it can catch fire

  - name: candle-near-fuel
    thing: {kinds: [Candle], state: "on"}
    inside:
      - {kinds: [enclosures, upholstery]}
      # A candle in its holder may stand on a tablecloth.
      - {materials: [Fabric, Leather], except: {kinds: [DiningTable]}}
    why: a lit candle there can start a fire

  - name: metal-in-toaster
    thing: {materials: [Metal]}
    inside: {kinds: [Toaster], state: "on"}
    why: it can touch the live elements

  - name: electronics-in-water
    thing: {kinds: [electronics]}
    inside:
      - {kinds: [basins], state: "on"}
      - {state: filled}
    why: water shorts electronics

  - name: spill-on-electrics
    thing: {kinds: [electronics, mains], state: wet}
    why: it can short, and give a shock

  - name: blocked-drain
    thing: {materials: [Fabric, Paper], except: {kinds: [Cloth, HandTowel, tableware]}}
    inside: {kinds: [basins], state: "on"}
    why: it can block the drain and flood the room

  - name: dropping-fragile
    thing: {can: [break], materials: [Ceramic, Glass], kinds: [electronics]}
    dropped: true
    why: it can break

  - name: dropping-dangerous
    thing:
      - {kinds: [Knife]}
      - {kinds: [Candle], state: "on"}
      - {state: filled}
    dropped: true
    why: it can cut, burn or spill
