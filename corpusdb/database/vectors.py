"""Dense word vectors."""

from corpusdb.database.base import Base


class Vectors(Base):
    pass
