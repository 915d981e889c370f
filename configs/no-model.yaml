# An experiment: pacv with its offline reader against the oracle, on every tier. It needs no model.
#   crewplan bench configs/no-model.yaml --model none --out runs/no-model
suite: map-thor
robots: [2]
seeds: 3
planners: [oracle, pacv]
