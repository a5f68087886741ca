"""Tables, text and progress as a person sees them. In every format, the user's text stays text."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
