"""The demo: a simulated shoe and croupier, and the real reader, table and displays."""
