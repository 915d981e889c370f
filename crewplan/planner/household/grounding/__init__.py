"""Finding the objects that a goal's selectors stand for, among those seen."""
