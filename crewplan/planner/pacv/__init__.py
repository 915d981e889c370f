"""The plan-act-correct-verify loop, and the protocols of its roles."""
