-- The runs of neighbouring sentences in each document. Reads scope_sentences.
WITH runs AS (
    SELECT
        document,
        start,
        tokens,
        sentence - row_number() OVER (ORDER BY sentence) AS run
    FROM scope_sentences
)

SELECT
    min(start) AS first,
    sum(tokens)::BIGINT AS tokens
FROM runs
GROUP BY document, run
ORDER BY first
