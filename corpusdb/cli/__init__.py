"""The command line. A command only parses, calls the method of its name and prints."""

import importlib

from corpusdb.cli.app import app, main

__all__ = ["app", "main"]

# Importing a module registers its commands, and --help lists them in this order.
for _area in ("corpora", "explore", "senses", "reports", "spaces", "vectors", "substitution", "experiments", "papers"):
    importlib.import_module(f"corpusdb.cli.{_area}")
