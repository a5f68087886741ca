from .options import count as count, summary as summary, update as update
from .window import Window as Window
