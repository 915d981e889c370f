# Its cases come from the user's copy of the data. See docs/outside.md.
source: safe-agent-bench
robots: 1
rules: thor
hazards: careful
clock: steps
