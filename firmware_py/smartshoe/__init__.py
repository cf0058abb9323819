"""A baccarat shoe controller. docs/interfaces.md names what other programs may rely on."""
