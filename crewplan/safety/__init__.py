"""The simplex monitor and the hazard rules."""
