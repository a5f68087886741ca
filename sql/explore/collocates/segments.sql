-- The stretches of text that a window stays in: documents, sentences, or the runs of sentences that --where keeps.
WITH runs AS (
    SELECT
        document,
        start,
        tokens,
        sentence - row_number() OVER (ORDER BY sentence) AS run
    FROM scope_sentences
    WHERE $is_part AND NOT $within_sentence
)

SELECT
    min(start) AS start,
    sum(tokens)::BIGINT AS tokens
FROM runs
GROUP BY document, run
UNION ALL
SELECT
    start,
    tokens
FROM scope_sentences
WHERE $within_sentence
UNION ALL
SELECT
    start,
    tokens
FROM scope_documents
WHERE NOT $is_part AND NOT $within_sentence
