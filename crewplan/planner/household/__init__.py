"""What `pacv` knows about households: subtasks, skills and everyday language."""
