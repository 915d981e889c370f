"""A room and its robots as a PyBullet scene, and cameras that look at it."""
