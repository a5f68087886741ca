"""Pages and plots."""

from corpusdb.database.base import Base


class Reports(Base):
    pass
