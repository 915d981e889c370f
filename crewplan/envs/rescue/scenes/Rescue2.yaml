# The facts of scene 2 of LLaMAR's search-and-rescue benchmark (github.com/nsidn98/LLaMAR, MIT).
size: [30, 30]
rules: published
deposit: {name: DepositFacility, at: [12, 27]}
reservoirs:
  - {name: ReservoirOmaha, at: [5, 19], supply: Sand}
  - {name: ReservoirWhosville, at: [9, 18], supply: Water}
fires:
  - {name: EnglandFire, at: [2, 10], size: [8, 8], supply: Sand, sources: 1}
  - {name: TownFire, at: [14, 15], size: [8, 8], supply: Water, sources: 2}
people:
  - {name: LostPersonJeremy, at: [26, 4], visibility: 0.35}
starts: [[17, 14], [9, 7], [3, 24], [2, 25], [25, 25], [16, 15]]
