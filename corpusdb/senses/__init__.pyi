from . import description, induction, naming, sheets, tagging
from .corrections import read_corrections as read_corrections
from .entries import entry_table as entry_table
from .examples import examples_table as examples_table
from .labelling import Labelling as Labelling, change_labels as change_labels, open_labelling as open_labelling
from .projection import sense_map as sense_map
from .review import Review as Review
from .settings import Settings as Settings
from .substitutes import add_substitutes as add_substitutes
