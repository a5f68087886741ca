from . import registry
from .centroids import METRICS as METRICS
