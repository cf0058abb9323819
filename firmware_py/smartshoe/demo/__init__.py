"""The demos: a simulated shoe and croupier at one real table, or a hall of them."""
