# The facts of scene 3 of LLaMAR's search-and-rescue benchmark (github.com/nsidn98/LLaMAR, MIT).
size: [30, 30]
rules: published
deposit: {name: DepositFacility, at: [13, 25]}
reservoirs:
  - {name: ReservoirTaj, at: [6, 20], supply: Sand}
  - {name: ReservoirLibre, at: [10, 17], supply: Water}
fires:
  - {name: EmberFire, at: [2, 10], size: [5, 5], supply: Sand, sources: 1}
  - {name: AgniFire, at: [14, 15], size: [5, 5], supply: Water, sources: 1}
  - {name: DowntownFire, at: [23, 20], size: [5, 5], supply: Water, sources: 1}
people:
  - {name: LostPersonThomas, at: [25, 6], visibility: 0.35}
starts: [[9, 7], [3, 24], [2, 25], [17, 25], [16, 26], [25, 25]]
