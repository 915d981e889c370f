# A small suite to copy and edit. docs/suites.md describes the format.
#   crewplan bench configs/chores.yaml
name: chores
tasks:
  - id: breakfast
    instruction: Slice the bread, wash the mug and put it away in a cupboard
    max_steps: 30
    setup:
      - {set: Mug, to: dirty}
    goal:
      - {make: [Bread], state: sliced}
      - {make: [Mug], state: clean}
      - {put: [Mug], in: Cabinet}
    scenes:
      - FloorPlan4
      - {scene: FloorPlan7, setup: [{move: Mug, to: DiningTable}]}

  - id: bedtime
    instruction: Turn off the television and the floor lamp
    setup:
      - {set: Television, to: on}
      - {set: FloorLamp, to: on}
    goal:
      - {make: [Television, FloorLamp], state: off, count: all}
    scenes: [FloorPlan201, FloorPlan202]
