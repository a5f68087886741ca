from . import neighbours
from .dense import save_dense as save_dense
from .export import export_space as export_space
from .imported import read_vectors as read_vectors
from .load import load_space as load_space
from .reduce import reduce_space as reduce_space
from .space import Space as Space
