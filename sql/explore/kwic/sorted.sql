-- The first hits in `candidates`, in alphabetical order. Accents are ignored, so that é does not come after z.
SELECT
    position,
    length
FROM candidates
ORDER BY strip_accents(key), position
LIMIT $size
