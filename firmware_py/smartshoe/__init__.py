"""A baccarat shoe controller. docs/reference/interfaces.md names what other programs may rely on."""
