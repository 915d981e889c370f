# An experiment: the ablations in the LLaMAR paper (its table 3), and pacv's own.
#   crewplan bench configs/by-module.yaml --model MODEL --out runs/by-module
suite: map-thor
tiers: [1]
robots: [2]
seeds: 1
planners:
  - llamar
  - llamar[planner=false,corrector=false,verifier=false]
  - llamar[corrector=false]
  - llamar[verifier=false]  # The paper puts the true progress in the verifier's place; here nothing does.
  - pacv
  - pacv[corrector=false]
  - pacv[verifier=false]
  - pacv[skills=false]
