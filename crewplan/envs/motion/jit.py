"""The sources of motion's compiled code."""

from crewplan.geometry.jit import lean

compiled = lean("envs/motion", "geometry/routes.py", "safety/kernel")
