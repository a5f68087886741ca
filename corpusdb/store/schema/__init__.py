"""What each section of the manifest holds: the fields of an entry's `info`, and the fixed columns of its tables."""
