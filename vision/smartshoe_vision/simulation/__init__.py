"""A virtual shoe, and the deck that it deals."""
