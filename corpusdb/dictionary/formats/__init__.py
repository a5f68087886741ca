"""A module for each dictionary format. `dictionary/registry.py` lists them."""
