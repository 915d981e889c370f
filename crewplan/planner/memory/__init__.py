"""What a team keeps of a home from one visit to the next."""
