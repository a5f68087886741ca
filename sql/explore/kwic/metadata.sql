-- Some columns of `regions` for each line. In a struct, their names cannot clash with ours.
WITH described AS (
    SELECT
        sentence,
        struct_pack(*COLUMNS(LAMBDA name: list_contains($columns, name))) AS metadata
    FROM regions
)

SELECT described.metadata
FROM shown
INNER JOIN hits ON shown.hit = hits.hit
INNER JOIN described ON hits.sentence = described.sentence
ORDER BY shown.line
