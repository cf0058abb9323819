"""The error that a person can put right."""


class DeviceError(Exception):
    """A device cannot be used. The message says which, why and what to do."""
