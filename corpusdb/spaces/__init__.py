"""Spaces: matrices with labelled rows and columns."""
