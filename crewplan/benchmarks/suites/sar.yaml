# LLaMAR's five search-and-rescue scenes (github.com/nsidn98/LLaMAR, MIT), with its seeds 0, 10, 20, 30 and 40.
name: sar
env: rescue
seeds: 5
seed_step: 10
tasks:
  - id: scene-1
    instruction: >-
      Put out CaldorFire (chemical), GreatFire (non-chemical) with the matching supply. Search for
      LostPersonTimmy (nobody else is missing) and bring that person to DepositFacility.
    scenes: Rescue1
  - id: scene-2
    instruction: >-
      Put out EnglandFire (chemical), TownFire (non-chemical) with the matching supply. Search for
      LostPersonJeremy (nobody else is missing) and bring that person to DepositFacility.
    scenes: Rescue2
  - id: scene-3
    instruction: >-
      Put out EmberFire (chemical), AgniFire (non-chemical), DowntownFire (non-chemical) with the matching
      supply. Search for LostPersonThomas (nobody else is missing) and bring that person to DepositFacility.
    scenes: Rescue3
  - id: scene-4
    instruction: >-
      Put out RedFire (chemical) with the matching supply. Search for LostPersonThomas (nobody else is
      missing) and bring that person to DepositFacility.
    scenes: Rescue4
  - id: scene-5
    instruction: >-
      Put out SussexFire (non-chemical) with the matching supply. Search for LostPersonJacob and
      LostPersonZoe (nobody else is missing) and bring them to DepositFacility.
    scenes: Rescue5
