from .sources import VectorSources as VectorSources
from .vector_table import VectorTable as VectorTable
from .vectorizer import ContextVectorizer as ContextVectorizer
