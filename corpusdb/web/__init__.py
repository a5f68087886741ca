"""The workbench: web pages that parse a form, call the Python API and show its table."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
