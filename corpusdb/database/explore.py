"""Searching a corpus, and its statistics."""

from corpusdb.database.base import Base


class Explore(Base):
    pass
