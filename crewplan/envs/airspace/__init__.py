"""A kinematic simulation of drones over flat ground, in still air."""
