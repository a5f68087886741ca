-- A space's rows. Reads `ranked`.
SELECT
    id AS row_id,
    word,
    pos,
    frequency
FROM ranked
WHERE id < $rows
ORDER BY id
