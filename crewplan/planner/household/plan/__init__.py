"""The Plan role: from a goal to the jobs that can be worked on now."""
