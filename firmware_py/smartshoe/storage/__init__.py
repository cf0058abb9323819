"""Files and SQLite databases, written so that a power cut loses nothing."""
