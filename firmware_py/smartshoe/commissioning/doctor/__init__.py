"""The checks of `smartshoe doctor`, which setup runs too."""
