from .vectorizer import ContextVectorizer as ContextVectorizer
