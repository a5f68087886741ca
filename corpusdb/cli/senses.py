"""Finding, naming and tagging the senses of a word."""
