"""What each section of the manifest holds: the facts about an entry, and the fixed columns of its tables."""
