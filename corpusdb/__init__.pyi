from .api import Database, connect
from .api.papers import fetch
from .errors import CorpusdbError, InputError
from .learners.centroids import KMeans, Rocchio
from .spaces.space import Space
from .table import Table

__all__ = ["CorpusdbError", "Database", "InputError", "KMeans", "Rocchio", "Space", "Table", "connect", "fetch"]
__version__: str
