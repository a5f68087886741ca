"""Word meaning in context."""

from corpusdb.database.base import Base


class Substitution(Base):
    pass
