-- Keep the hits under a name that no later step overwrites.
ALTER TABLE hits RENAME TO occurrences
