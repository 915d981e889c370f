# An experiment: teams of one to five, as in the LLaMAR paper (its table 4).
#   crewplan bench configs/by-team-size.yaml --model MODEL --out runs/by-team-size
suite: map-thor
tiers: [1]
robots: [1, 2, 3, 4, 5]
seeds: 1
planners: [llamar, pacv]
