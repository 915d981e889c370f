"""The one client through which every planner talks to a language model."""
