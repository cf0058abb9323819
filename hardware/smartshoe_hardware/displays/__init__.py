"""Character displays, signs and LED matrices, and the lines that they hang on."""
