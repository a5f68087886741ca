"""The database directory: its manifest, atomic writes, locks, and the running of SQL."""
