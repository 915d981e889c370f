# Its cases come from the user's copy of the data. See docs/outside.md.
source: eb-alfred
robots: 1
rules: alfred
hazards: off
clock: steps
