"""A model checker for CTL with commitment, fulfilment and trust, in the style of TCTLC."""
