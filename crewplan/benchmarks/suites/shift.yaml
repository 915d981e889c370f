# Instructions in a row in one kitchen. The team finds it as it left it, but for what people have moved.
name: shift
clock: steps
shift: {scene: FloorPlan1, instructions: 300, moves: 2}
