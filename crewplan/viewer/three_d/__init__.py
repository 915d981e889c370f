"""Episodes in 3D: in a window, or as a picture or a video."""
