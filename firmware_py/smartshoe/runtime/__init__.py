"""A table at work: the session, its threads, its log, and the joining of the parts."""
