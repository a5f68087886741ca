from . import (
    agreement,
    blind,
    citations,
    description,
    drafting,
    editing,
    entries,
    induction,
    matching,
    models,
    pinning,
    subentries,
    tagging,
    writing,
)
from .corrections import Corrections as Corrections
from .entries import saved_entries as saved_entries
from .examples import examples_table as examples_table
from .inventory import Inventory as Inventory
from .labelling import Labelling as Labelling, open_labelling as open_labelling, retried as retried
from .projection import sense_map as sense_map
from .review import Review as Review, sheet_path as sheet_path
from .settings import Settings as Settings
from .substitutes import add_substitutes as add_substitutes
