# The facts of scene 4 of LLaMAR's search-and-rescue benchmark (github.com/nsidn98/LLaMAR, MIT).
size: [30, 30]
rules: published
deposit: {name: DepositFacility, at: [24, 14]}
reservoirs:
  - {name: ReservoirTaj, at: [21, 6], supply: Sand}
  - {name: ReservoirLibre, at: [22, 9], supply: Water}
fires:
  - {name: RedFire, at: [11, 4], size: [10, 10], supply: Sand, sources: 3}
people:
  - {name: LostPersonThomas, at: [6, 23], visibility: 0.35}
starts: [[7, 9], [24, 3], [25, 4], [25, 16], [25, 14], [25, 25]]
