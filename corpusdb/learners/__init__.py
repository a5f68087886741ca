"""scikit-learn estimators that classify and cluster vectors. They know nothing of corpora."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
