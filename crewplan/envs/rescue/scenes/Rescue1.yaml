# The facts of scene 1 of LLaMAR's search-and-rescue benchmark (github.com/nsidn98/LLaMAR, MIT).
size: [30, 30]
rules: published
deposit: {name: DepositFacility, at: [23, 12]}
reservoirs:
  - {name: ReservoirUtah, at: [15, 5], supply: Sand}
  - {name: ReservoirYork, at: [18, 8], supply: Water}
fires:
  - {name: CaldorFire, at: [2, 2], size: [6, 6], supply: Sand, sources: 2}
  - {name: GreatFire, at: [20, 16], size: [5, 5], supply: Water, sources: 1}
people:
  - {name: LostPersonTimmy, at: [8, 22], visibility: 0.3}
starts: [[9, 7], [17, 14], [16, 15], [24, 3], [25, 2], [25, 25]]
