"""Searching a corpus, and its statistics."""
