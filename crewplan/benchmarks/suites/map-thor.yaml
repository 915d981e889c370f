# MAP-THOR, from Nayak et al., "Long-Horizon Planning for Multi-Agent Robots in Partially Observable
# Environments" (NeurIPS 2024; github.com/nsidn98/LLaMAR at d2b74ca, MIT licence).
# The tasks, scenes, set-ups and step limits are that benchmark's. The instructions are this project's,
# and the goals are model-labelled end states. docs/suites.md lists the differences.
name: map-thor
clock: steps
tasks:
  - id: fridge-three-foods  # published as 1_put_bread_lettuce_tomato_fridge
    tier: 1
    instruction: Put the bread, the lettuce and the tomato in the fridge
    max_steps: 30
    goal:
      - {put: [Bread, Lettuce, Tomato], in: Fridge}
      - {make: [Fridge], state: closed, count: all}
    scenes:
      - FloorPlan1
      - scene: FloorPlan2
        setup:
          - {move: "Lettuce|-01.71|+00.82|-00.14", to: "CounterTop|-00.02|+00.96|+00.51", at: [-0.12, 0.46]}
      - scene: FloorPlan3
        setup:
          - {move: "Tomato|+00.92|+01.91|+01.61", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.44, 0.91]}
      - scene: FloorPlan4
        setup:
          - {move: "Lettuce|-03.31|+00.97|+03.04", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.71, 1.88]}
      - scene: FloorPlan5
        setup:
          - {move: "Lettuce|-00.25|+00.81|-01.92", to: "CounterTop|-00.67|+00.95|+00.19", at: [-1.05, -0.49]}

  - id: sofa-three-items  # published as 1_put_computer_book_remotecontrol_sofa
    tier: 1
    instruction: Put the computer, the book and the remote on the sofa
    max_steps: 30
    goal:
      - {put: [Laptop, Book, RemoteControl], in: Sofa}
    scenes: [FloorPlan201, FloorPlan202, FloorPlan203, FloorPlan209, FloorPlan224]

  - id: counter-three-items  # published as 1_put_knife_bowl_mug_countertop
    tier: 1
    instruction: Pick the butter knife, the bowl and the mug up off the floor and put them on the counter
    max_steps: 30
    goal:
      - {put: [ButterKnife, Bowl, Mug], in: CounterTop}
    scenes:
      - scene: FloorPlan1
        setup:
          - {move: "Bowl|+00.27|+01.10|-00.75", to: Floor, at: [1.27, 0.35]}
          - {move: "ButterKnife|-00.41|+01.11|-00.46", to: Floor, at: [-0.78, 0.09]}
          - {move: "Mug|-01.76|+00.90|-00.62", to: Floor, at: [-1.26, -1.72]}
      - scene: FloorPlan2
        setup:
          - {move: "ButterKnife|+01.67|+00.69|-00.11", to: Floor, at: [1.23, -0.56]}
          - {move: "Mug|-00.24|+00.92|-00.26", to: Floor, at: [-0.96, -1.01]}
          - {move: "Bowl|+00.28|+00.92|+01.09", to: Floor, at: [0.86, 2.29]}
      - scene: FloorPlan3
        setup:
          - {move: "Bowl|-01.82|+01.31|+00.27", to: Floor, at: [-0.87, -1.82]}
          - {move: "ButterKnife|-01.57|+01.32|+01.35", to: Floor, at: [-1.09, 2.04]}
          - {move: "Mug|-01.97|+01.04|-00.43", to: Floor, at: [-1.03, 0.97]}
      - scene: FloorPlan4
        setup:
          - {move: "Bowl|-00.50|+01.04|+02.22", to: Floor, at: [-0.5, 1.29]}
          - {move: "ButterKnife|-02.63|+01.11|+00.60", to: Floor, at: [-3.12, 1.07]}
          - {move: "Mug|-00.38|+01.09|+03.19", to: Floor, at: [-1.37, 2.26]}
      - scene: FloorPlan5
        setup:
          - {move: "Bowl|-00.51|+01.12|+00.54", to: Floor, at: [0.02, -1.12]}
          - {move: "ButterKnife|-00.70|+00.90|+00.11", to: Floor, at: [-0.7, -0.84]}
          - {move: "Mug|+00.13|+01.12|+00.57", to: Floor, at: [1.19, 1.04]}

  - id: fridge-three-dishes  # published as 1_put_plate_mug_bowl_fridge
    tier: 1
    instruction: The plate, the mug and the bowl need to go in the fridge
    max_steps: 30
    goal:
      - {put: [Plate, Mug, Bowl], in: Fridge}
      - {make: [Fridge], state: closed, count: all}
    scenes:
      - scene: FloorPlan1
        setup:
          - {move: "Plate|+00.96|+01.65|-02.61", to: "CounterTop|-00.08|+01.15|00.00", at: [0.27, -0.75]}
          - {move: "Pot|-01.22|+00.90|-02.36", to: Floor, at: [0, 0]}
          - {move: "Bowl|+00.27|+01.10|-00.75", to: "CounterTop|-01.87|+00.95|-01.21", at: [-1.25, -2.36]}
          - {move: "Mug|-01.76|+00.90|-00.62", to: "CounterTop|-00.08|+01.15|00.00", at: [-0.09, -0.81]}
      - scene: FloorPlan2
        setup:
          - {move: "Plate|+01.32|+01.67|-01.60", to: "CounterTop|+00.00|+00.95|-01.51", at: [-0.11, 0.7]}
          - {move: "Bowl|+00.28|+00.92|+01.09", to: "CounterTop|+00.00|+00.95|-01.51", at: [-0.31, 0.4]}
      - scene: FloorPlan3
        setup:
          - {move: "Bowl|-01.82|+01.31|+00.27", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.51, 0.96]}
          - {move: "Mug|-01.97|+01.04|-00.43", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.61, 1.78]}
      - scene: FloorPlan4
        setup:
          - {move: "Plate|-01.19|+00.92|+00.40", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.94, 2.95]}
      - scene: FloorPlan5
        setup:
          - {move: "Pan|+01.74|+00.90|-01.97", to: Floor, at: [0.53, 0.57]}
          - {move: "Bowl|-00.51|+01.12|+00.54", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.45, -1.55]}
          - {move: "Plate|-01.12|+00.90|-01.65", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.18, -1.85]}
          - {move: "Mug|+00.13|+01.12|+00.57", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.45, -1.25]}

  - id: box-three-items  # published as 1_put_remotecontrol_keys_watch_box
    tier: 1
    instruction: Pack the remote, the keys and the watch into the box
    max_steps: 30
    goal:
      - {put: [RemoteControl, KeyChain, Watch], in: Box}
    scenes: [FloorPlan201, FloorPlan202, FloorPlan207, FloorPlan209, FloorPlan215, FloorPlan226, FloorPlan228]

  - id: table-three-items  # published as 1_put_vase_tissuebox_remotecontrol_table
    tier: 1
    instruction: Put a vase, the tissue box and the remote together on one table
    max_steps: 30
    goal:
      - {put: [Vase, TissueBox, RemoteControl], in: [DiningTable, CoffeeTable, SideTable], together: true}
    scenes:
      - FloorPlan201
      - scene: FloorPlan203
        setup:
          - {move: "Vase|-04.27|+00.76|-00.44", to: "CoffeeTable|+00.41|+00.01|+02.61", at: [0.34, 2.24]}
      - FloorPlan216
      - scene: FloorPlan219
        setup:
          - {move: "RemoteControl|-04.87|+01.05|+00.30", to: "Sofa|-00.71|00.00|+02.75", at: [-0.95, 2.25]}
          - {move: "Vase|-00.18|+00.56|+00.88", to: "Shelf|-00.28|+00.27|+01.07", at: [-0.38, 1.25]}
      - scene: FloorPlan229
        instruction: Put the tissue box and the remote together on one table
        goal:
          - {put: [TissueBox, RemoteControl], in: [DiningTable, CoffeeTable, SideTable], together: true}

  - id: slice-four-foods  # published as 1_slice_bread_lettuce_tomato_egg
    tier: 1
    instruction: Slice the bread, the lettuce and the tomato, and crack the egg
    max_steps: 30
    goal:
      - {make: [Bread, Lettuce, Tomato, Egg], state: sliced}
    scenes:
      - scene: FloorPlan1
        setup:
          - {move: "Egg|-02.04|+00.81|+01.24", to: "CounterTop|-00.08|+01.15|00.00", at: [-0.5, -1.01]}
      - scene: FloorPlan2
        setup:
          - {move: "Egg|+00.13|+00.95|-00.17", to: "CounterTop|-00.02|+00.96|+00.51", at: [-0.26, 0.58]}
          - {move: "Lettuce|-01.71|+00.82|-00.14", to: "CounterTop|-00.02|+00.96|+00.51", at: [-0.23, 0.05]}
          - {move: "Tomato|+00.17|+00.97|-00.28", to: "CounterTop|+00.00|+00.95|-01.51", at: [-1.41, -1.1]}
      - scene: FloorPlan3
        setup:
          - {move: "Bread|-01.51|+01.38|+00.66", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.58, -1.58]}
          - {move: "Pot|-01.58|+01.31|-01.58", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.51, 0.96]}
          - {move: "Lettuce|-01.89|+01.40|-01.07", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.49, -2.51]}
          - {move: "Tomato|+00.92|+01.91|+01.61", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.6, -2.16]}
      - scene: FloorPlan4
        setup:
          - {move: "Bread|-00.18|+01.12|+01.89", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.85, 1.89]}
          - {move: "Lettuce|-03.31|+00.97|+03.04", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.18, 1.89]}
          - {move: "Egg|-03.37|+01.30|+02.85", to: "CounterTop|-00.52|+01.16|+00.49", at: [-0.57, 0.68]}
          - {move: "Tomato|-00.75|+01.08|+02.40", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.85, 2.4]}
      - scene: FloorPlan5
        setup:
          - {move: "Egg|-00.15|+00.78|-01.94", to: "CounterTop|-00.67|+00.95|+00.19", at: [-0.87, -0.25]}
          - {move: "Lettuce|-00.25|+00.81|-01.92", to: "CounterTop|-00.67|+00.95|+00.19", at: [-0.06, 0.1]}
          - {move: "Spoon|-00.06|+00.90|+00.10", to: Floor, at: [0.62, 0.13]}

  - id: faucet-and-light-off  # published as 1_turn_off_faucet_light
    tier: 1
    instruction: Turn off the faucet and the light if they're on
    max_steps: 30
    setup:
      - {set: Faucet, to: on}
      - {set: LightSwitch, to: on}
    goal:
      - {make: [Faucet, LightSwitch], state: off, count: all}
    scenes: [FloorPlan1, FloorPlan2, FloorPlan3, FloorPlan4, FloorPlan5]

  - id: wash-four-dishes  # published as 1_wash_bowl_mug_pot_pan
    tier: 1
    instruction: Please wash the bowl, the mug, the pot and the pan
    max_steps: 30
    setup:
      - {set: Bowl, to: dirty}
      - {set: Mug, to: dirty}
      - {set: Pot, to: dirty}
      - {set: Pan, to: dirty}
    goal:
      - {make: [Bowl, Mug, Pot, Pan], state: clean, count: all}
    scenes:
      - FloorPlan1
      - FloorPlan2
      - scene: FloorPlan3
        setup:
          - {move: "Pan|-01.88|+00.33|-02.04", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.88, -2.04]}
      - FloorPlan4
      - FloorPlan5

  - id: all-drawers-open  # published as 2_open_all_drawers
    tier: 2
    instruction: Open every drawer
    max_steps: 40
    setup:
      - {set: Drawer, to: closed}
    goal:
      - {make: [Drawer], state: open, count: all}
    scenes:
      - FloorPlan1
      - FloorPlan2
      - FloorPlan3
      - FloorPlan4
      - FloorPlan5
      - FloorPlan6
      - FloorPlan7
      - FloorPlan8
      - FloorPlan9

  - id: all-cabinets-open  # published as 2_open_all_cabinets
    tier: 2
    instruction: Open up all the cabinets
    max_steps: 40
    setup:
      - {set: Cabinet, to: closed}
    goal:
      - {make: [Cabinet], state: open, count: all}
    scenes: [FloorPlan1, FloorPlan6, FloorPlan7, FloorPlan8, FloorPlan9, FloorPlan10]

  - id: all-knobs-on  # published as 2_turn_on_all_stove_knobs
    tier: 2
    instruction: Turn on all of the stove's knobs
    max_steps: 40
    setup:
      - {set: StoveKnob, to: off}
    goal:
      - {make: [StoveKnob], state: on, count: all}
    scenes:
      - FloorPlan1
      - FloorPlan2
      - FloorPlan3
      - FloorPlan4
      - FloorPlan5
      - FloorPlan6
      - FloorPlan7
      - FloorPlan8
      - FloorPlan9

  - id: all-vases-counter  # published as 2_put_all_vases_countertop
    tier: 2
    instruction: Move all the vases onto the counter
    max_steps: 40
    goal:
      - {put: [Vase], in: CounterTop, count: all}
    scenes: [FloorPlan1, FloorPlan5]

  - id: all-tomatoes-potatoes  # published as 2_put_all_tomatoes_potatoes_fridge
    tier: 2
    instruction: Put all the tomatoes and potatoes away in the fridge
    max_steps: 40
    goal:
      - {put: [Tomato, Potato], in: Fridge, count: all}
      - {make: [Fridge], state: closed, count: all}
    scenes: [FloorPlan1, FloorPlan2, FloorPlan3, FloorPlan4, FloorPlan5]

  - id: all-cards-remotes  # published as 2_put_all_creditcards_remotecontrols_box
    tier: 2
    instruction: Collect all the credit cards and remotes and put them in the box
    max_steps: 40
    goal:
      - {put: [CreditCard, RemoteControl], in: Box, count: all}
    scenes: [FloorPlan201, FloorPlan203, FloorPlan204, FloorPlan205]

  - id: groceries  # published as 3_put_all_groceries_fridge
    tier: 3
    instruction: Put all the groceries in the fridge
    max_steps: 40
    may_change: [Egg]
    goal:
      - {put: [Bread, Lettuce, Tomato, Potato, Apple], in: Fridge, count: all}
      - {make: [Fridge], state: closed, count: all}
    scenes:
      - scene: FloorPlan1
        setup:
          - {move: "Bread|-00.52|+01.17|-00.03", to: "CounterTop|+00.69|+00.95|-02.48", at: [0.97, -2.23]}
      - scene: FloorPlan2
        setup:
          - {move: "Egg|+00.13|+00.95|-00.17", to: "Fridge|-01.76|+00.00|00.00", at: [-1.61, -0.17]}
          - {move: "Lettuce|-01.71|+00.82|-00.14", to: "CounterTop|-00.02|+00.96|+00.51", at: [0.03, 0.46]}
          - {move: "Apple|-01.65|+00.81|+00.07", to: "CounterTop|-00.02|+00.96|+00.51", at: [0.09, 1.27]}
          - {move: "Bread|+00.26|+00.99|-00.08", to: "CounterTop|-00.02|+00.96|+00.51", at: [-0.32, -0.08]}
          - {move: "Potato|+00.33|+00.94|+01.31", to: "CounterTop|+00.00|+00.95|-01.51", at: [1.49, 1.31]}
      - scene: FloorPlan3
        setup:
          - {move: "Potato|-01.61|+01.36|-01.24", to: "CounterTop|-01.81|+01.36|+01.18", at: [0.52, -1.24]}
          - {move: "Egg|-01.57|+01.36|-01.05", to: "Fridge|+01.01|+00.23|+01.92", at: [1.03, 2.06]}
          - {move: "Tomato|+00.92|+01.91|+01.61", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.44, 1.95]}
      - scene: FloorPlan4
        setup:
          - {move: "Potato|-02.66|+01.15|+00.25", to: Floor, at: [-3.16, 0.49]}
          - {move: "Lettuce|-03.31|+00.97|+03.04", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.83, 3.04]}
          - {move: "Apple|-02.48|+01.18|+00.48", to: "CounterTop|-02.28|+01.16|+00.38", at: [-2.23, 0.48]}
      - scene: FloorPlan5
        setup:
          - {move: "Apple|+01.83|+00.78|-00.65", to: "CounterTop|-00.63|+01.17|+00.57", at: [0.24, 0.54]}
          - {move: "Lettuce|-00.25|+00.81|-01.92", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.34, -1.92]}

  - id: shakers  # published as 3_put_all_shakers_fridge
    tier: 3
    instruction: Could you put the shakers in the fridge?
    max_steps: 40
    goal:
      - {put: [SaltShaker, PepperShaker], in: Fridge, count: all}
      - {make: [Fridge], state: closed, count: all}
    scenes:
      - scene: FloorPlan1
        setup:
          - {move: "PepperShaker|+00.30|+00.90|-02.47", to: "CounterTop|-00.08|+01.15|00.00", at: [-0.2, -0.27]}
      - scene: FloorPlan2
        setup:
          - {move: "PepperShaker|+01.89|+00.90|+00.03", to: "CounterTop|+00.00|+00.95|-01.51", at: [-0.14, 0.33]}
      - scene: FloorPlan3
        setup:
          - {move: "PepperShaker|+00.47|+01.31|-03.00", to: "CounterTop|-01.81|+01.36|+01.18", at: [0.7, -1.96]}
      - scene: FloorPlan4
        setup:
          - {move: "PepperShaker|-03.76|+01.11|+00.39", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.78, 2.95]}
      - scene: FloorPlan5
        setup:
          - {move: "SaltShaker|+01.19|+00.90|-02.18", to: "CounterTop|-00.67|+00.95|+00.19", at: [-0.4, 0.2]}

  - id: silverware  # published as 3_put_all_silverware_drawer
    tier: 3
    instruction: Put the silverware away in the drawers
    max_steps: 40
    may_change: [Spatula, Ladle]
    goal:
      - {put: [ButterKnife, Knife, Spoon, Fork], in: Drawer, count: all}
    scenes:
      - scene: FloorPlan2
        setup:
          - {move: "ButterKnife|+01.67|+00.69|-00.11", to: "CounterTop|+00.00|+00.95|-01.51", at: [0.22, 0.19]}
      - scene: FloorPlan3
        setup:
          - {move: "Knife|+00.72|+01.32|-02.20", to: "CounterTop|-01.81|+01.36|+01.18", at: [0.72, -1.16]}
          - {move: "Spoon|+00.61|+01.32|-02.36", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.51, -2.01]}
      - scene: FloorPlan4
        setup:
          - {move: "Fork|-00.46|+01.04|+01.78", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.96, 2.71]}
      - scene: FloorPlan5
        setup:
          - {move: "Knife|+00.06|+00.91|+00.18", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.12, -1.96]}
          - {move: "Fork|-00.75|+00.90|+00.12", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.37, -1.78]}
      - scene: FloorPlan6
        setup:
          - {move: "Fork|+01.44|+00.90|+00.38", to: "CounterTop|-00.36|+00.95|+01.09", at: [-0.18, 1.46]}

  - id: school-supplies  # published as 3_put_all_school_supplies_sofa
    tier: 3
    instruction: Gather all the school supplies on the sofa
    max_steps: 40
    may_change: [CellPhone]
    goal:
      - {put: [Pen, Pencil, Laptop, Book], in: Sofa, count: all}
    scenes:
      - scene: FloorPlan201
        setup:
          - {move: "Pencil|-02.83|+00.68|+01.51", to: "CoffeeTable|-02.33|+00.00|+04.92", at: [-2.12, 4.74]}
      - FloorPlan202
      - FloorPlan203
      - scene: FloorPlan209
        setup:
          - {move: "Book|-02.53|+00.70|-05.12", to: "Dresser|-03.51|+00.00|-05.10", at: [-3.37, -5.12]}
      - scene: FloorPlan212
        setup:
          - {move: "Pencil|+03.89|+00.87|+01.18", to: "ArmChair|+02.66|+00.00|+01.86", at: [2.54, 1.64]}

  - id: table-to-sofa  # published as 3_clear_table_to_sofa
    tier: 3
    instruction: Move everything on the coffee table over to the sofa
    max_steps: 40
    scenes:
      - scene: FloorPlan201
        setup:
          - {move: "Book|-01.87|+00.68|+01.17", to: "CoffeeTable|-02.33|+00.00|+04.92", at: [-2.05, 4.63]}
          - {move: "Laptop|-01.70|+00.68|+01.66", to: "CoffeeTable|-02.33|+00.00|+04.92", at: [-2.06, 5.12]}
          - {move: "CreditCard|-01.94|+00.68|+01.80", to: "SideTable|-02.11|+00.00|-00.14", at: [-1.94, -0.05]}
          - {move: "Plate|-02.40|+00.68|+01.68", to: "DiningTable|-02.27|-00.02|+01.42", at: [-2.4, 1.45]}
        goal:
          - {put: ["Book|-01.87|+00.68|+01.17", "Bowl|-02.45|+00.60|+04.79", "Laptop|-01.70|+00.68|+01.66"], in: Sofa}
      - scene: FloorPlan203
        setup:
          - {move: "Book|-03.72|+00.76|-00.64", to: "CoffeeTable|+00.41|+00.01|+02.61", at: [0.44, 2.31]}
          - {move: "Laptop|+00.38|+00.55|+02.83", to: "CoffeeTable|+00.41|+00.01|+02.61", at: [0.6, 3.08]}
          - {move: "RemoteControl|-01.27|+00.45|+03.29", to: Floor, at: [-1.27, 6.74]}
          - {move: "Watch|+00.24|+00.55|+02.52", to: Floor, at: [0.24, 6.95]}
          - {move: "Plate|-04.04|+00.76|-00.08", to: "CoffeeTable|+00.41|+00.01|+02.61", at: [0.12, 2.87]}
        goal:
          - {put: ["Book|-03.72|+00.76|-00.64", "Laptop|+00.38|+00.55|+02.83", "Plate|-04.04|+00.76|-00.08"], in: Sofa}
      - scene: FloorPlan204
        setup:
          - {move: "CellPhone|-02.22|+00.44|+03.81", to: "Chair|-00.43|+00.01|+03.60", at: [-0.57, 3.44]}
          - {move: "Laptop|-00.60|+00.74|+01.31", to: Floor, at: [-1.51, 4.6]}
          - {move: "Statue|-04.23|+01.27|+01.02", to: Floor, at: [-4.05, 1.38]}
        goal:
          - {put: ["Box|-02.11|+00.72|+04.54", "Statue|-01.95|+00.53|+04.12"], in: Sofa}
      - scene: FloorPlan208
        instruction: Move everything on the ottoman over to the sofa
        setup:
          - {move: "Laptop|-02.91|+00.78|-03.09", to: "Ottoman|-00.58|+00.01|+01.05", at: [-0.92, 1.16]}
          - {move: "RemoteControl|-00.33|+00.42|+01.08", to: "Ottoman|-00.58|+00.01|+01.05", at: [-0.33, 1.3]}
          - {move: "Statue|-03.03|+00.78|-03.75", to: "Ottoman|-00.58|+00.01|+01.05", at: [-0.24, 0.92]}
        goal:
          - {put: ["Laptop|-02.91|+00.78|-03.09", "RemoteControl|-00.33|+00.42|+01.08", "Statue|-03.03|+00.78|-03.75"], in: Sofa}
      - scene: FloorPlan223
        setup:
          - {move: "CreditCard|-01.83|+00.44|+00.28", to: "ArmChair|-02.01|+00.01|-01.58", at: [-1.83, -1.43]}
          - {move: "Laptop|-02.02|+00.45|-00.12", to: "CoffeeTable|-02.02|+00.01|+00.02", at: [-2.23, -0.4]}
          - {move: "KeyChain|-02.22|+00.44|-00.34", to: Floor, at: [-3.29, 2.65]}
          - {move: "Plate|+01.36|+00.78|-00.62", to: Floor, at: [-1.85, -0.34]}
          - {move: "Statue|-02.04|+00.24|+02.75", to: Floor, at: [-1.19, 2.75]}
          - {move: "Statue|-03.59|+00.60|+01.43", to: "CoffeeTable|-02.02|+00.01|+00.02", at: [-2.1, 0.15]}
        goal:
          - {put: ["Laptop|-02.02|+00.45|-00.12", "Statue|-03.59|+00.60|+01.43"], in: Sofa}

  - id: kitchenware  # published as 3_put_all_kitchenware_box
    tier: 3
    instruction: Pack all the kitchenware into the box
    max_steps: 40
    goal:
      - {put: [Bowl, Plate], in: Box, count: all}
    scenes: [FloorPlan201]

  - id: clear-table  # published as 4_clear_table_kitchen
    tier: 4
    instruction: Clear the dining table and put things where they belong
    max_steps: 40
    scenes:
      - scene: FloorPlan4
        setup:
          - {move: "Fork|-00.46|+01.04|+01.78", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.96, 1.89]}
          - {move: "Bread|-00.18|+01.12|+01.89", to: Floor, at: [-0.18, 1.66]}
          - {move: "Lettuce|-03.31|+00.97|+03.04", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.83, 3.04]}
          - {move: "Pan|-00.27|+01.04|+02.56", to: "CounterTop|-02.28|+01.16|+00.38", at: [-1.75, 0.46]}
          - {move: "Bowl|-00.50|+01.04|+02.22", to: "CounterTop|-02.28|+01.16|+00.38", at: [-2.11, 0.7]}
        goal:
          - {clear: "DiningTable|-00.62|+00.02|+02.49"}
          - {put: ["Lettuce|-03.31|+00.97|+03.04", "Tomato|-00.75|+01.08|+02.40"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["Fork|-00.46|+01.04|+01.78", "Spoon|-00.43|+01.04|+01.90"], in: Drawer}
      - scene: FloorPlan11
        setup:
          - {move: "Fork|+00.40|+00.77|-01.72", to: "DiningTable|-02.26|00.00|+00.43", at: [-2.59, 0.21]}
          - {move: "Bowl|-02.48|+00.95|+00.23", to: "CounterTop|-00.68|+00.95|-01.65", at: [0.77, -1.45]}
          - {move: "Tomato|+00.72|+00.96|-01.48", to: "DiningTable|-02.26|00.00|+00.43", at: [-1.88, 0.29]}
          - {move: "Pot|-02.38|+00.94|+00.58", to: "CounterTop|-00.68|+00.95|-01.65", at: [1.78, -1.42]}
          - {move: "Lettuce|+00.85|+00.99|-01.55", to: "DiningTable|-02.26|00.00|+00.43", at: [-1.91, 0.67]}
          - {move: "Spoon|+00.38|+00.77|-01.57", to: "DiningTable|-02.26|00.00|+00.43", at: [-2.23, 0.35]}
          - {move: "Mug|-01.90|+00.94|+00.38", to: "Sink|+00.71|+00.82|-01.77|SinkBasin", at: [0.44, -1.54]}
        goal:
          - {clear: "DiningTable|-02.26|00.00|+00.43"}
          - {put: ["Lettuce|+00.85|+00.99|-01.55", "Tomato|+00.72|+00.96|-01.48"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["Fork|+00.40|+00.77|-01.72", "Spoon|+00.38|+00.77|-01.57"], in: Drawer}
      - scene: FloorPlan15
        setup:
          - {move: "Knife|-01.36|+00.88|+00.50", to: "Sink|-01.80|+00.92|+03.66|SinkBasin", at: [-1.9, 3.67]}
          - {move: "Fork|-03.12|+00.74|+02.93", to: "DiningTable|-01.40|+00.01|+00.24", at: [-0.94, 0.31]}
          - {move: "Bread|-01.52|+00.96|+00.28", to: "CounterTop|-03.38|+00.95|+01.36", at: [-3.02, 1.24]}
          - {move: "Potato|-01.80|+00.91|+00.52", to: Floor, at: [-3.31, 1.76]}
          - {move: "Tomato|-02.30|+00.96|+03.80", to: "DiningTable|-01.40|+00.01|+00.24", at: [-0.93, 0.49]}
          - {move: "Lettuce|-01.67|+00.96|+00.10", to: "DiningTable|-01.40|+00.01|+00.24", at: [-1.79, -0.03]}
          - {move: "SaltShaker|-01.66|+00.87|+00.53", to: "CounterTop|-03.38|+00.95|+03.34", at: [-3.3, 2.74]}
          - {move: "PepperShaker|-01.72|+00.87|+00.40", to: "StoveBurner|-03.15|+00.96|+02.37", at: [-3.22, 2.33]}
          - {move: "ButterKnife|-01.84|+00.78|+03.68", to: "CounterTop|-03.38|+00.95|+03.34", at: [-2.11, 3.68]}
          - {move: "Spoon|-03.12|+00.74|+02.83", to: "DiningTable|-01.40|+00.01|+00.24", at: [-1.89, 0.48]}
        goal:
          - {clear: "DiningTable|-01.40|+00.01|+00.24"}
          - {put: ["Lettuce|-01.67|+00.96|+00.10", "Tomato|-02.30|+00.96|+03.80"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["Fork|-03.12|+00.74|+02.93", "Spoon|-03.12|+00.74|+02.83"], in: Drawer}
      - scene: FloorPlan16
        setup:
          - {move: "Fork|+02.38|+01.02|+00.97", to: "DiningTable|+02.42|+00.00|+03.93", at: [1.77, 4.02]}
          - {move: "Tomato|+01.97|+01.07|+01.37", to: "DiningTable|+02.42|+00.00|+03.93", at: [2.22, 3.35]}
          - {move: "Plate|+02.03|+00.83|+04.18", to: "CounterTop|+02.81|+00.99|+00.68", at: [2.77, 1.49]}
          - {move: "Lettuce|+02.88|+01.07|-00.43", to: "DiningTable|+02.42|+00.00|+03.93", at: [1.9, 3.52]}
          - {move: "Apple|+01.95|+00.87|+03.77", to: "CounterTop|+02.81|+00.99|+00.68", at: [2.7, 0.54]}
          - {move: "ButterKnife|+02.27|+01.02|+00.89", to: "DiningTable|+02.42|+00.00|+03.93", at: [2.02, 3.58]}
          - {move: "Bowl|+02.19|+00.83|+03.51", to: "CounterTop|+02.81|+00.99|+00.68", at: [2.44, 1.36]}
        goal:
          - {clear: "DiningTable|+02.42|+00.00|+03.93"}
          - {put: ["Lettuce|+02.88|+01.07|-00.43", "Tomato|+01.97|+01.07|+01.37"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["ButterKnife|+02.27|+01.02|+00.89", "Fork|+02.38|+01.02|+00.97"], in: Drawer}
      - scene: FloorPlan17
        instruction: Clear the smaller dining table and put things where they belong
        setup:
          - {move: "Bread|+00.97|+01.02|+02.70", to: "Shelf|-01.18|+00.44|+02.41", at: [-1.19, 2.7]}
          - {move: "Fork|+01.16|+00.96|+02.52", to: "DiningTable|+01.17|+00.01|+02.57", at: [0.8, 2.52]}
          - {move: "Tomato|-00.51|+00.95|-00.49", to: "DiningTable|+01.17|+00.01|+02.57", at: [0.75, 2.76]}
          - {move: "Lettuce|+01.25|+00.96|-00.15", to: "DiningTable|+01.17|+00.01|+02.57", at: [1.07, 2.34]}
          - {move: "Spoon|+01.33|+00.97|+02.76", to: "DiningTable|+01.17|+00.01|+02.57", at: [1.42, 2.37]}
        goal:
          - {clear: "DiningTable|+01.17|+00.01|+02.57"}
          - {put: ["Apple|+00.90|+01.00|+02.50", "Lettuce|+01.25|+00.96|-00.15", "Tomato|-00.51|+00.95|-00.49"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["Fork|+01.16|+00.96|+02.52", "Spoon|+01.33|+00.97|+02.76"], in: Drawer}

  - id: clear-island  # published as 4_clear_countertop_kitchen
    tier: 4
    instruction: Clear off the counter in the middle of the kitchen, and put everything in its proper place
    max_steps: 40
    scenes:
      - scene: FloorPlan1
        setup:
          - {move: "Book|+00.15|+01.10|+00.62", to: Floor, at: [2.02, 1.72]}
          - {move: "Bread|-00.52|+01.17|-00.03", to: "CounterTop|-01.87|+00.95|-01.21", at: [-1.64, -1.4]}
          - {move: "Fork|+00.95|+00.77|-02.37", to: "CounterTop|-00.08|+01.15|00.00", at: [0.2, -0.71]}
          - {move: "CreditCard|-00.46|+01.10|+00.87", to: Floor, at: [-0.46, 2.24]}
          - {move: "Bowl|+00.27|+01.10|-00.75", to: Floor, at: [-0.22, -2.54]}
        goal:
          - {clear: "CounterTop|-00.08|+01.15|00.00"}
          - {put: ["Apple|-00.47|+01.15|+00.48", "Tomato|-00.39|+01.14|-00.81"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["ButterKnife|-00.41|+01.11|-00.46", "Fork|+00.95|+00.77|-02.37"], in: Drawer}
      - scene: FloorPlan2
        setup:
          - {move: "Fork|+01.69|+00.90|+01.45", to: "CounterTop|+00.00|+00.95|-01.51", at: [-0.34, 0.7]}
          - {move: "Apple|-01.65|+00.81|+00.07", to: "Fridge|-01.76|+00.00|00.00", at: [-1.65, -0.08]}
          - {move: "CellPhone|-00.31|+00.92|+01.29", to: "CounterTop|+00.00|+00.95|-01.51", at: [2.01, 1.29]}
          - {move: "ButterKnife|+01.67|+00.69|-00.11", to: "CounterTop|+00.00|+00.95|-01.51", at: [-0.26, -0.1]}
          - {move: "Bread|+00.26|+00.99|-00.08", to: "CounterTop|+00.00|+00.95|-01.51", at: [1.56, -0.83]}
          - {move: "Potato|+00.33|+00.94|+01.31", to: "CounterTop|+00.00|+00.95|-01.51", at: [1.63, 1.46]}
          - {move: "Mug|-00.24|+00.92|-00.26", to: Floor, at: [-0.09, -1.31]}
          - {move: "Bowl|+00.28|+00.92|+01.09", to: "CounterTop|+00.00|+00.95|-01.51", at: [1.58, 1.24]}
        goal:
          - {clear: "CounterTop|-00.02|+00.96|+00.51"}
          - {put: ["Egg|+00.13|+00.95|-00.17", "Tomato|+00.17|+00.97|-00.28"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
      - scene: FloorPlan6
        setup:
          - {move: "Pan|+00.00|+00.90|+00.95", to: Floor, at: [1.75, 1.62]}
          - {move: "Knife|-00.64|+00.91|+01.62", to: "CounterTop|-01.49|+00.95|+01.32", at: [-2.26, 1.49]}
          - {move: "Bowl|-00.65|+00.90|+01.26", to: "CounterTop|-01.49|+00.95|+01.32", at: [-2.26, 0.85]}
          - {move: "Fork|+01.44|+00.90|+00.38", to: "CounterTop|-00.36|+00.95|+01.09", at: [-0.58, 0.92]}
          - {move: "Bread|-00.71|+00.98|+00.43", to: "CounterTop|+00.47|+00.95|-01.63", at: [1.48, -1.01]}
          - {move: "Cup|-00.65|+00.90|+00.74", to: "CounterTop|-01.49|+00.95|+01.32", at: [-2.26, 0.47]}
          - {move: "Tomato|+01.30|+00.96|-01.08", to: "CounterTop|-00.36|+00.95|+01.09", at: [0.02, 1.54]}
        goal:
          - {clear: "CounterTop|-00.36|+00.95|+01.09"}
          - {put: ["Apple|-00.48|+00.97|+00.41", "Tomato|+01.30|+00.96|-01.08"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["Fork|+01.44|+00.90|+00.38", "Spoon|-00.66|+00.90|+01.38"], in: Drawer}
      - scene: FloorPlan10
        setup:
          - {move: "Statue|-01.33|+00.92|+00.22", to: Floor, at: [-1.33, 2.77]}
          - {move: "Bread|-00.78|+01.00|+00.21", to: "CounterTop|+00.93|+00.95|-00.21", at: [0.7, 0.06]}
          - {move: "CreditCard|-01.40|+00.92|-00.22", to: Floor, at: [-1.4, 2.48]}
          - {move: "Potato|-00.69|+00.95|-00.05", to: "CounterTop|+00.93|+00.95|-00.21", at: [0.78, -0.5]}
          - {move: "Fork|-01.29|+00.92|-01.29", to: "CounterTop|-01.24|+00.97|-00.64", at: [-1.0, -1.59]}
          - {move: "Plate|-00.56|+00.92|-01.52", to: "CounterTop|+00.93|+00.95|-02.05", at: [0.92, -1.97]}
          - {move: "Apple|-01.09|+00.96|-00.02", to: "CounterTop|-01.24|+00.97|-00.64", at: [-1.39, 0.28]}
          - {move: "Pot|-01.22|+00.92|-00.49", to: Floor, at: [0.4, 2.81]}
          - {move: "Tomato|-00.87|+00.96|-00.10", to: "CounterTop|-01.24|+00.97|-00.64", at: [-0.58, 0.2]}
          - {move: "ButterKnife|-01.33|+00.92|-00.88", to: "CounterTop|+00.93|+00.95|-00.21", at: [0.68, -0.61]}
        goal:
          - {clear: "CounterTop|-01.24|+00.97|-00.64"}
          - {put: ["Apple|-01.09|+00.96|-00.02", "Tomato|-00.87|+00.96|-00.10"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["Fork|-01.29|+00.92|-01.29", "Spoon|-01.24|+00.92|-01.21"], in: Drawer}
      - scene: FloorPlan30
        setup:
          - {move: "Fork|+03.12|+00.74|+00.18", to: "CounterTop|+01.21|+00.94|+00.46", at: [0.48, 0.18]}
          - {move: "Ladle|+00.85|+00.92|+00.81", to: "CounterTop|-01.01|+00.94|-00.04", at: [-1.0, 0.81]}
          - {move: "Pot|+00.42|+00.90|+00.87", to: Floor, at: [2.54, -1.4]}
          - {move: "Spatula|+01.38|+00.91|+00.17", to: "CounterTop|+03.11|+00.94|+00.02", at: [3.1, -0.27]}
          - {move: "Knife|+01.37|+00.91|+00.31", to: "CounterTop|+00.13|+00.94|-01.46", at: [-0.05, -1.35]}
          - {move: "ButterKnife|+01.59|+00.90|+00.03", to: "CounterTop|+01.21|+00.94|+00.46", at: [1.72, 0.03]}
          - {move: "Bread|+01.53|+00.97|+00.49", to: Floor, at: [2.06, -1.57]}
          - {move: "CellPhone|+01.61|+00.90|+00.83", to: Floor, at: [3.33, 1.16]}
          - {move: "Tomato|+00.95|+00.97|-01.52", to: "CounterTop|+01.21|+00.94|+00.46", at: [0.94, 0.86]}
          - {move: "Bowl|+01.14|+00.90|+00.87", to: "Microwave|-01.03|+00.87|+01.43", at: [-0.98, 1.19]}
          - {move: "Mug|+01.10|+00.90|+00.11", to: "CounterTop|-01.01|+00.94|-00.04", at: [-1.14, 0.0]}
        goal:
          - {clear: "CounterTop|+01.21|+00.94|+00.46"}
          - {put: ["Apple|+01.30|+00.98|+00.02", "Tomato|+00.95|+00.97|-01.52"], in: Fridge}
          - {make: [Fridge], state: closed, count: all}
          - {put: ["ButterKnife|+01.59|+00.90|+00.03", "Fork|+03.12|+00.74|+00.18"], in: Drawer}

  - id: clear-sofa  # published as 4_clear_couch_livingroom
    tier: 4
    instruction: Tidy everything off the couch and put it away
    max_steps: 40
    scenes:
      - scene: FloorPlan201
        setup:
          - {move: "Book|-01.87|+00.68|+01.17", to: "Sofa|-02.40|00.00|+03.42", at: [-1.69, 3.48]}
          - {move: "KeyChain|-00.27|+00.70|+03.13", to: "Sofa|-02.40|00.00|+03.42", at: [-2.59, 3.59]}
          - {move: "Pencil|-02.83|+00.68|+01.51", to: "Sofa|-02.40|00.00|+03.42", at: [-2.29, 3.59]}
          - {move: "Pen|-03.00|+00.69|+01.46", to: "Sofa|-02.40|00.00|+03.42", at: [-2.11, 3.54]}
        goal:
          - {clear: "Sofa|-02.40|00.00|+03.42"}
          - {put: ["KeyChain|-00.27|+00.70|+03.13", "Pencil|-02.83|+00.68|+01.51", "Pen|-03.00|+00.69|+01.46"], in: Drawer}
          - {put: ["Book|-01.87|+00.68|+01.17"], in: [Drawer, Shelf, TVStand, DiningTable, CoffeeTable, SideTable]}
      - scene: FloorPlan202
        setup:
          - {move: "Book|-01.94|+00.70|+03.61", to: "Sofa|-01.14|00.00|+00.52", at: [-1.94, 0.62]}
          - {move: "KeyChain|-01.01|+00.70|+03.53", to: "Sofa|-01.14|00.00|+00.52", at: [-0.72, 0.88]}
          - {move: "Watch|-01.22|+00.70|+03.47", to: "Sofa|-01.14|00.00|+00.52", at: [-1.36, 0.71]}
        goal:
          - {clear: "Sofa|-01.14|00.00|+00.52"}
          - {put: ["Book|-01.94|+00.70|+03.61"], in: [Shelf, TVStand, CoffeeTable, SideTable]}
      - scene: FloorPlan203
        setup:
          - {move: "Book|-03.72|+00.76|-00.64", to: "Sofa|-01.53|+00.01|+02.56", at: [-1.31, 3.29]}
          - {move: "KeyChain|+00.11|+00.45|+04.86", to: "Sofa|-01.53|+00.01|+02.56", at: [-0.76, 2.39]}
          - {move: "Pencil|-04.49|+00.76|-00.19", to: "Sofa|-01.53|+00.01|+02.56", at: [-0.99, 2.03]}
          - {move: "RemoteControl|-01.27|+00.45|+03.29", to: Floor, at: [-1.27, 6.99]}
          - {move: "Watch|+00.24|+00.55|+02.52", to: "Sofa|-01.53|+00.01|+02.56", at: [-1.07, 2.76]}
        goal:
          - {clear: "Sofa|-01.53|+00.01|+02.56"}
          - {put: ["KeyChain|+00.11|+00.45|+04.86", "Pencil|-04.49|+00.76|-00.19", "Watch|+00.24|+00.55|+02.52"], in: Drawer}
          - {put: ["Book|-03.72|+00.76|-00.64"], in: [Drawer, DiningTable, CoffeeTable, SideTable]}
      - scene: FloorPlan209
        setup:
          - {move: "Book|-02.53|+00.70|-05.12", to: "Sofa|-04.36|+00.01|-02.09", at: [-4.0, -2.32]}
          - {move: "Newspaper|-04.24|+00.34|-02.16", to: Floor, at: [-6.34, -0.61]}
          - {move: "Watch|-02.79|+00.58|-02.07", to: "Sofa|-04.36|+00.01|-02.09", at: [-4.05, -1.91]}
          - {move: "Pen|-02.83|+00.70|-04.96", to: "Sofa|-04.36|+00.01|-02.09", at: [-4.09, -1.54]}
          - {move: "KeyChain|-04.21|+00.32|-03.65", to: "Sofa|-04.36|+00.01|-02.09", at: [-4.0, -2.72]}
          - {move: "RemoteControl|-04.29|+00.33|-02.66", to: "Dresser|-03.51|+00.00|-05.10", at: [-3.45, -5.16]}
        goal:
          - {clear: "Sofa|-04.36|+00.01|-02.09"}
          - {put: ["KeyChain|-04.21|+00.32|-03.65", "Pen|-02.83|+00.70|-04.96", "Watch|-02.79|+00.58|-02.07"], in: Drawer}
          - {put: ["Book|-02.53|+00.70|-05.12"], in: [Drawer, Shelf, Dresser, CoffeeTable, SideTable]}
      - scene: FloorPlan212
        setup:
          - {move: "KeyChain|+01.50|+00.47|+00.53", to: "Sofa|+01.19|+00.01|+01.87", at: [1.95, 1.69]}
          - {move: "Pen|+03.93|+00.87|+01.04", to: "Sofa|+01.19|+00.01|+01.87", at: [1.67, 1.62]}
          - {move: "Pencil|+03.89|+00.87|+01.18", to: "Sofa|+01.19|+00.01|+01.87", at: [1.18, 1.64]}
          - {move: "RemoteControl|+01.88|+00.33|+01.73", to: Floor, at: [3.69, 1.73]}
          - {move: "Pillow|+00.65|+00.39|+01.71", to: Floor, at: [-1.16, 1.36]}
        goal:
          - {clear: "Sofa|+01.19|+00.01|+01.87"}
          - {put: ["KeyChain|+01.50|+00.47|+00.53", "Pencil|+03.89|+00.87|+01.18", "Pen|+03.93|+00.87|+01.04"], in: Drawer}

  - id: dark-room  # published as 4_make_livingroom_dark
    tier: 4
    instruction: Make the room dark
    max_steps: 40
    setup:
      - {set: LightSwitch, to: on}
    goal:
      - {make: [LightSwitch, FloorLamp, DeskLamp], state: off, count: all}
    scenes: [FloorPlan201, FloorPlan202, FloorPlan203, FloorPlan204, FloorPlan205]

  - id: slice-everything  # published as 4_slice_all_sliceable
    tier: 4
    instruction: Slice everything that can be sliced
    max_steps: 40
    goal:
      - {make: [Apple, Bread, Egg, Lettuce, Potato, Tomato], state: sliced, count: all}
    scenes: [FloorPlan1, FloorPlan2, FloorPlan3, FloorPlan4, FloorPlan5]

  - id: store-utensils  # published as 4_put_appropriate_storage
    tier: 4
    instruction: Put the utensils away
    max_steps: 40
    may_change: [Ladle]
    goal:
      - {put: [ButterKnife, Knife, Spatula, Spoon, Fork], in: Drawer, count: all}
    scenes:
      - scene: FloorPlan2
        setup:
          - {move: "ButterKnife|+01.67|+00.69|-00.11", to: "CounterTop|+00.00|+00.95|-01.51", at: [0.22, 0.19]}
      - scene: FloorPlan3
        setup:
          - {move: "Knife|+00.72|+01.32|-02.20", to: "CounterTop|-01.81|+01.36|+01.18", at: [0.72, -1.16]}
          - {move: "Spoon|+00.61|+01.32|-02.36", to: "CounterTop|-01.81|+01.36|+01.18", at: [-1.51, -2.01]}
      - scene: FloorPlan4
        setup:
          - {move: "Fork|-00.46|+01.04|+01.78", to: "DiningTable|-00.62|+00.02|+02.49", at: [-0.96, 2.71]}
      - scene: FloorPlan5
        setup:
          - {move: "Knife|+00.06|+00.91|+00.18", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.12, -1.96]}
          - {move: "Fork|-00.75|+00.90|+00.12", to: "CounterTop|+01.16|+00.95|-02.01", at: [1.37, -1.78]}
      - scene: FloorPlan6
        setup:
          - {move: "Fork|+01.44|+00.90|+00.38", to: "CounterTop|-00.36|+00.95|+01.09", at: [-0.18, 1.46]}
