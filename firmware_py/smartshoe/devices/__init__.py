"""The camera, pins, number pad and displays, joined to the table."""
