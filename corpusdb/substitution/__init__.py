"""Word meaning in context: models that rank the substitutes of a word, and their evaluation."""
