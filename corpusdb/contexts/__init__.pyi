from .interim import ContextVectorizer as ContextVectorizer
from .sources import VectorSources as VectorSources
from .vector_table import VectorTable as VectorTable
