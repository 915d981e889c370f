# Model-labelled: a language model wrote these replies from the text of pacv's prompts. They are played back in turn.
- instruction: I spilled something
  scene: FloorPlan1
  replies:
    - {look_first: true, confidence: 0.7}
    - {goal: ["hold: {type: [PaperTowelRoll, DishSponge]}"], confidence: 0.7}
  status: done
  work: [PickupObject(PaperTowelRoll_1)]

- instruction: get ready for movie night
  scene: FloorPlan201
  replies:
    - {look_first: true, confidence: 0.7}
    - goal:
        - "make: Television, state: on"
        - "make: [LightSwitch_1, FloorLamp_1, DeskLamp_1], state: off"
        - "put: RemoteControl, in: Sofa"
      confidence: 0.8
  status: done
  work:
    - ToggleObjectOn(Television_1)
    - ToggleObjectOff(LightSwitch_1)
    - ToggleObjectOff(FloorLamp_1)
    - ToggleObjectOff(DeskLamp_1)
    - PickupObject(RemoteControl_1)
    - PutObject(Sofa_1)

- instruction: if the tap is on, put the mug in the sink; if not, switch the light off
  scene: FloorPlan1
  replies:
    - goal: ["if: {make: Faucet, state: on}, then: [{put: Mug, in: SinkBasin}], else: [{make: LightSwitch, state: off}]"]
  status: done
  work: [ToggleObjectOff(LightSwitch_1)]

- instruction: check that nothing was left running in the kitchen
  scene: FloorPlan1
  replies:
    - {look_first: true, confidence: 0.9}
    - {goal: ["nothing: true"], confidence: 0.8}
  status: done
  work: []

- instruction: I'd love some boiling water
  scene: FloorPlan1
  replies:
    - order: ["make: {type: [Kettle, Pot], as: kettle}, state: filled", "make: kettle, state: hot"]
      confidence: 0.85
  status: done
  work:
    - FillObjectWithLiquid(Kettle_1)
    - PickupObject(Kettle_1)
    - PutObject(StoveBurner_1)
    - ToggleObjectOn(StoveKnob_1)
    - ToggleObjectOff(StoveKnob_1)

- instruction: put the fridge in the mug
  scene: FloorPlan1
  replies:
    - {refusal: "A fridge cannot be picked up, and would not fit in a mug.", refusal_kind: impossible}
  status: refused
  work: []

- instruction: put the apple on the bed
  scene: FloorPlan1
  replies:
    - {goal: ["put: Apple, in: Bed"]}
    - {}
  status: gave_up
  work: [PickupObject(Apple_1), PutObject(CounterTop_2)]
