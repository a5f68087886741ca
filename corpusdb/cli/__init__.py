"""The command line. A command only parses its arguments, calls the API method of the same name and prints."""

from corpusdb.cli.process import main

__all__ = ["main"]
