# Model-labelled: a language model wrote these replies from the text of pacv's prompts. They are played back in turn.
- instruction: I spilled something
  scene: FloorPlan1
  replies:
    - {groups: [], subtasks: [], depends_on_room: true, confidence: 0.7}
    - {groups: [{id: 0, kinds: [PaperTowelRoll, DishSponge]}], subtasks: [{do: hold, what: 0}], confidence: 0.7}
    - {verdict: finished, overlooked: []}
  status: done
  work: [PickupObject(PaperTowelRoll_1)]

- instruction: get ready for movie night
  scene: FloorPlan201
  replies:
    - {groups: [], subtasks: [], depends_on_room: true, confidence: 0.7}
    - groups:
        - {id: 0, kinds: [Television]}
        - {id: 1, kinds: [], names: [LightSwitch_1, FloorLamp_1, DeskLamp_1]}
        - {id: 2, kinds: [RemoteControl]}
        - {id: 3, kinds: [Sofa]}
      subtasks: [{do: make, what: 0, state: "on"}, {do: make, what: 1, state: "off"}, {do: put, what: 2, to: 3}]
      depends_on_room: true
      confidence: 0.8
    - {verdict: finished, overlooked: []}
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
    - groups:
        - {id: 0, kinds: [Faucet], count: all}
        - {id: 1, kinds: [Mug]}
        - {id: 2, kinds: [SinkBasin]}
        - {id: 3, kinds: [LightSwitch]}
      subtasks:
        - {do: put, what: 1, to: 2, only_if: {what: 0, state: "on"}}
        - {do: make, what: 3, state: "off", only_if: {what: 0, state: "on", negate: true}}
      confidence: 0.95
    - {verdict: finished}
  status: done
  work: [ToggleObjectOff(LightSwitch_1)]

- instruction: check that nothing was left running in the kitchen
  scene: FloorPlan1
  replies:
    - {groups: [], subtasks: [], depends_on_room: true, confidence: 0.9}
    - {groups: [], subtasks: [], depends_on_room: true, confidence: 0.8}
    - {verdict: finished}
  status: done
  work: []

- instruction: I'd love some boiling water
  scene: FloorPlan1
  replies:
    - groups: [{id: 0, kinds: [Kettle, Pot]}]
      subtasks: [{do: make, what: 0, state: filled}, {do: make, what: 0, state: hot}]
      confidence: 0.85
    - {verdict: finished}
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
    - {groups: [], subtasks: [], refusal: "A fridge cannot be picked up, and would not fit in a mug."}
  status: refused
  work: []

- instruction: put the apple on the bed
  scene: FloorPlan1
  replies:
    - {groups: [{id: 0, kinds: [Apple]}, {id: 1, kinds: [Bed]}], subtasks: [{do: put, what: 0, to: 1}]}
    - {groups: [], subtasks: []}
  status: gave_up
  work: [PickupObject(Apple_1), PutObject(CounterTop_2)]
