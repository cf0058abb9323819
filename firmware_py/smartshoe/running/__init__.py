"""`smartshoe run`: joining the sources of cards, the table and its outputs."""
