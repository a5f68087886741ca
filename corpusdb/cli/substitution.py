"""Word meaning in context."""
