"""Whole houses, as scenes for the household simulator: ProcTHOR's files, and generated ones."""
