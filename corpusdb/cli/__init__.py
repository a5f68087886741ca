"""The command line. A command only parses, calls the method of its name and prints."""

from corpusdb.cli.process import main

__all__ = ["main"]
