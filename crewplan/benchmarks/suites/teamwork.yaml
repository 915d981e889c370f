# Its tasks are generated. See docs/teamwork.md.
source: teamwork
rules: real
clock: free
