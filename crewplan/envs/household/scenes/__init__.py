"""Where rooms and houses come from: AI2-THOR's metadata, ProcTHOR's files and a generator."""
