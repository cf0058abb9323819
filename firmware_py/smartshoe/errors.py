"""The error that a person can put right."""


class InputError(ValueError):
    """Bad input or configuration. The message says what, where and what to do, in one line."""
