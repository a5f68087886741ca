"""A reader for each file format. readers/registry.py lists them."""
