SELECT
    position,
    length,
    document
FROM occurrences
ORDER BY position
