-- The runs of neighbouring sentences of one document and one group. Reads `grouped_sentences`.
WITH runs AS (
    SELECT
        *,
        sentence - row_number() OVER (PARTITION BY group_id ORDER BY sentence) AS run
    FROM grouped_sentences
    WHERE tokens > 0
)

SELECT
    min(start) AS first,
    sum(tokens)::BIGINT AS tokens,
    group_id
FROM runs
GROUP BY group_id, document, run
ORDER BY first
