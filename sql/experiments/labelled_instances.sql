-- The gold-labelled instances of $targets in the scope: those labelled by people, by files or as pseudowords.
-- `item` is the target as its file named it, such as hard-a. Not every corpus has that column.
WITH labelled AS MATERIALIZED (
    SELECT * FROM instances
    WHERE
        corpus = $corpus
        AND list_contains($targets::VARCHAR[], target)
        AND origin IN ('user', 'file', 'pseudoword')
        AND sense IS NOT NULL
),

texts AS (
    SELECT
        own.document,
        to_json(own) ->> 'item' AS item
    FROM scope_documents AS own
    SEMI JOIN labelled ON own.document = labelled.document
)

SELECT
    labelled.* REPLACE (coalesce(nullif(labelled.id, ''), labelled.position::VARCHAR) AS id),
    texts.item
FROM labelled
INNER JOIN texts ON labelled.document = texts.document
SEMI JOIN scope_tokens ON labelled.position = scope_tokens.position
ORDER BY labelled.position
