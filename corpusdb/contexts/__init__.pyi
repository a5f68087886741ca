from .interim import ContextVectorizer as ContextVectorizer
from .sources import VectorSources as VectorSources
