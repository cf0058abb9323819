"""From a track to a reading: which frames get the networks, and what all the witnesses add up to."""
