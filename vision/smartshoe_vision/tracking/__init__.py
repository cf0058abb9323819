"""Where the cards are. Only `pass_reader` and `endings` ask the networks anything."""
