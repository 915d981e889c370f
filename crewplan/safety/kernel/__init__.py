"""The monitor's compiled inner loop. Importing any of its modules loads numba.

`team` has the entries and `robot` one robot's period. `baseline` and `detour` need not be trusted.
Names follow docs/proof.md. Vectors have three parts; on a floor the third is 0.
"""
