# A rescue scene to copy and edit. Try it with:
#   crewplan run "put out every fire and rescue everyone" --scene configs/scenes/valley.yaml
size: [32, 24]
rules: {like: hard, speed: 5}
walls:
  - [14, 0, 1, 16]
deposit: {name: Clinic, at: [4, 20]}
reservoirs:
  - {name: Pond, at: [2, 16], supply: Water, stock: 18}
  - {name: Quarry, at: [6, 16], supply: Sand, stock: 12}
fires:
  - {name: BarnFire, at: [2, 2], size: [7, 7], supply: Water}
  - {name: TankFire, at: [22, 14], size: [6, 6], supply: Sand, sources: 2}
people:
  - {name: Ana, at: [28, 3]}
starts: [[4, 17], [5, 17], [4, 18], [5, 18]]
