"""From an instruction to a goal: a model's prompts and replies, and the way into the offline reader."""
