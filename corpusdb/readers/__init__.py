"""Readers turn files into batches of whole documents. The formats are described in docs/input.md."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
