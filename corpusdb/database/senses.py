"""Finding, naming and tagging the senses of a word."""

from corpusdb.database.base import Base


class Senses(Base):
    pass
