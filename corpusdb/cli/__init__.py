"""The command line. A command only parses, calls the method of its name and prints."""

from corpusdb.cli import corpora, experiments, papers, spaces
from corpusdb.cli.app import app, main

__all__ = ["app", "corpora", "experiments", "main", "papers", "spaces"]
