"""A corpus database for people who study word meaning."""

__version__ = "0.1.0"
