"""The sources of routing's compiled code."""

from crewplan.geometry.jit import lean

compiled = lean("planner/airspace/routing.py", "geometry/flights.py")
