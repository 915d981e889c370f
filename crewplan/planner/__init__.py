"""The plan-act-correct-verify loop, the model client and the comparison planners."""
