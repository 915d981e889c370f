# Generated scenes. Each name, seed and size of team gives another map.
name: sar-hard
env: rescue
tasks:
  - id: everything
    instruction: Find and put out every fire, and bring every lost person to DepositFacility.
    scenes: [
      RescueHard1, RescueHard2, RescueHard3, RescueHard4, RescueHard5, RescueHard6, RescueHard7,
      RescueHard8, RescueHard9, RescueHard10, RescueHard11, RescueHard12, RescueHard13, RescueHard14,
      RescueHard15, RescueHard16, RescueHard17, RescueHard18, RescueHard19, RescueHard20, RescueHard21,
      RescueHard22, RescueHard23, RescueHard24, RescueHard25
    ]
