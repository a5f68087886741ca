"""Showing results: tables, plots and HTML."""
