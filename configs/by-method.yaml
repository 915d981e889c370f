# An experiment: the comparison of methods in the LLaMAR paper (its table 2), with pacv beside them.
#   crewplan bench configs/by-method.yaml --dry-run
#   crewplan bench configs/by-method.yaml --model MODEL --out runs/by-method
#   crewplan compare runs/by-method
suite: map-thor
tiers: [1]  # The published figures seem to cover this tier alone. Remove the line to play all four.
robots: [2]
seeds: 1
planners: [llamar, act, react, cot, smart-llm, coela, pacv]
