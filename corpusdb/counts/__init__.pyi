from .options import count as count, update as update
from .window import Window as Window
