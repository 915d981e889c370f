"""Any `Environment` as a PettingZoo parallel environment."""
