-- A random sample of the hits in `candidates`. The same seed gives the same sample.
WITH drawn AS (
    SELECT
        position,
        length
    FROM candidates
    ORDER BY md5_number(concat($seed, ':', position))
    LIMIT $size
)

SELECT * FROM drawn
ORDER BY position
