"""The hall: one page of every table that publishes to a broker."""
