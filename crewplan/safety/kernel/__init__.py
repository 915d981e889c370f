"""The monitor's compiled inner loop. Importing any of its modules loads numba.

Names follow docs/proof.md. Vectors have three parts; on a floor the third is 0.
"""
