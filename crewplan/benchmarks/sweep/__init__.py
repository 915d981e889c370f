"""Running every episode of an experiment, on threads, processes or a cluster."""
