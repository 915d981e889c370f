"""What robots see, and what the team has looked at so far."""
