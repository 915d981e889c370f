"""Drone missions: reading the file, flying it, judging the flight, and the files for a ground station."""
