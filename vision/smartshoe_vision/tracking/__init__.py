"""Where the cards are. No network is run here."""
