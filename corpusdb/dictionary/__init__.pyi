from .importing import import_dictionary as import_dictionary
