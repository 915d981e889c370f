"""The offline reader: an everyday order to a goal, with no language model."""

from crewplan.planner.household.reader.reading import LONGEST_INSTRUCTION, Reading, read

__all__ = ["LONGEST_INSTRUCTION", "Reading", "read"]
