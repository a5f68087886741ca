"""Display tables, text and progress bars. Every format escapes the user's text, so it cannot run as code."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
