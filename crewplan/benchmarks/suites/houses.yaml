# Long tasks in generated houses. A house with no seed in its name is a fresh one for each episode's seed.
name: houses
clock: steps
tasks:
  - id: after-dinner
    instruction: Wash all the plates, bowls and mugs and put them on the dining table, then turn off all the lights
    max_steps: 400
    goal:
      - {make: [Plate, Bowl, Mug], state: clean, count: all}
      - {put: [Plate, Bowl, Mug], in: DiningTable, count: all}
      - {make: [LightSwitch, DeskLamp, FloorLamp], state: "off", count: all}
    scenes: [House8, House12]

  - id: reading-matter
    instruction: Put all the books, newspapers and remotes on the sofas, the CDs on a dresser, and close every laptop
    max_steps: 400
    goal:
      - {put: [Book, Newspaper, RemoteControl], in: Sofa, count: all}
      - {put: [CD], in: Dresser, count: all}
      - {make: [Laptop], state: closed, count: all}
    scenes: [House8, House12]

  - id: wash-day
    instruction: Wash all the cloths. Put the pillows and the teddy bears on the beds, and the spoons in the sink.
    max_steps: 400
    goal:
      - {make: [Cloth], state: clean, count: all}
      - {put: [Pillow, TeddyBear], in: Bed, count: all}
      - {put: [Spoon], in: Sink, count: all}
    scenes: [House8, House12]

  - id: going-away
    instruction: >-
      Put all the apples, tomatoes and potatoes in the fridge, switch off every lamp and television,
      put all the watches, key chains and credit cards on a dresser, and water all the plants
    max_steps: 400
    goal:
      - {put: [Apple, Tomato, Potato], in: Fridge, count: all}
      - {make: [Fridge], state: closed, count: all}
      - {make: [DeskLamp, FloorLamp, Television], state: "off", count: all}
      - {put: [Watch, KeyChain, CreditCard], in: Dresser, count: all}
      - {make: [HousePlant], state: filled, count: all}
    scenes: [House10, House12]

  - id: spring-clean
    instruction: >-
      Put all the pens, pencils and CDs on the desks, all the books on the coffee tables and the pillows on the beds.
      Wash every cup and mug, and put the cloths on a counter. Turn off all the phones and laptops.
    max_steps: 600
    goal:
      - {put: [Pen, Pencil, CD], in: Desk, count: all}
      - {put: [Book], in: CoffeeTable, count: all}
      - {put: [Pillow], in: Bed, count: all}
      - {make: [Cup, Mug], state: clean, count: all}
      - {put: [Cloth], in: CounterTop, count: all}
      - {make: [CellPhone, Laptop], state: "off", count: all}
    scenes: [House8, House12]
