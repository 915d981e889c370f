"""Search and rescue on a grid: fires to put out, and lost people to carry in pairs."""
