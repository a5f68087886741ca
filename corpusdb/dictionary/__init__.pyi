from .auditing import Audit as Audit
from .importing import import_dictionary as import_dictionary
