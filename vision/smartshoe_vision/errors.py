"""The error that a person can put right."""


class VisionError(Exception):
    """A picture, video or stored file cannot be used. The message says which, why and what to do."""
