from .auditing import Audit as Audit
from .exporting import Output as Output, export_imported as export_imported
from .importing import import_dictionary as import_dictionary
