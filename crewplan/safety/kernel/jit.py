"""The sources of the kernel's compiled code."""

from crewplan.geometry.jit import lean

compiled = lean("safety/kernel", "safety/simplex.py", "safety/limits.py")
