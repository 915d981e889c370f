"""Other libraries' interfaces over crewplan's episodes."""
