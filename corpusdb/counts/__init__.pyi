from .dependencies import DependencySettings as DependencySettings, count_dependencies as count_dependencies
from .pairs import WindowSettings as WindowSettings, count_windows as count_windows, update_windows as update_windows
from .window import Window as Window
