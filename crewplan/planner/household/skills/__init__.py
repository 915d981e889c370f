"""The actions that carry out one job."""
