from corpusdb.database.base import Base
class Experiments(Base): pass
