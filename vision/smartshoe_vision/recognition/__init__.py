"""What the print says: the networks, their evidence and the learned deck."""
