"""The terminal: a dashboard that reads from across a table, plain lines, JSON and progress."""
