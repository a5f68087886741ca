from .auditing import Audit as Audit
from .exporting import Output as Output, export_imported as export_imported
from .importing import import_dictionary as import_dictionary
from .own_entries import entry_table as entry_table, export_own as export_own
from .returning import import_edits as import_edits
