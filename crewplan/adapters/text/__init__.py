"""Episodes as text, for agents that read and write, and the tools that serve them."""
