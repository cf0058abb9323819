"""The procedure at the table: inputs and time in, events and a view out. Pure."""
