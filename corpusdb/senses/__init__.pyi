from . import citations, description, induction, models, tagging
from .corrections import Corrections as Corrections
from .editing import Edits as Edits
from .entries import entry_table as entry_table
from .examples import examples_table as examples_table
from .inventory import Inventory as Inventory
from .labelling import Labelling as Labelling, change_labels as change_labels, open_labelling as open_labelling
from .projection import sense_map as sense_map
from .review import Review as Review, sheet_path as sheet_path
from .settings import Settings as Settings
from .substitutes import add_substitutes as add_substitutes
