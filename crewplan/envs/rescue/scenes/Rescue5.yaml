# The facts of scene 5 of LLaMAR's search-and-rescue benchmark (github.com/nsidn98/LLaMAR, MIT).
size: [30, 30]
rules: published
deposit: {name: DepositFacility, at: [12, 24]}
reservoirs:
  - {name: ReservoirUtah, at: [6, 16], supply: Sand}
  - {name: ReservoirYork, at: [9, 19], supply: Water}
fires:
  - {name: SussexFire, at: [15, 21], size: [6, 6], supply: Water, sources: 1}
people:
  - {name: LostPersonJacob, at: [18, 4], visibility: 0.3}
  - {name: LostPersonZoe, at: [24, 6], visibility: 0.3}
starts: [[7, 10], [14, 18], [15, 15], [4, 24], [2, 24], [26, 26]]
