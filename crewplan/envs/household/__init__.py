"""The embedded household simulator."""
