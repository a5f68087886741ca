from . import definitions, estimators, fetching, protocols
from .context_vectors import reproduce as reproduce
from .grid import Grid as Grid, save_results as save_results
from .meaning_in_context import reproduce_table as reproduce_table
from .setup import Setup as Setup
from .targets import Target as Target, labelled_targets as labelled_targets, pseudoword as pseudoword
from .trials import MEASURES as MEASURES, Trial as Trial, averages as averages, write_keys as write_keys
from .vectors import vector_table as vector_table
