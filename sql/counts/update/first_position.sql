-- Where an update begins: the position that follows the corpus's first $counted tokens.
WITH running AS (
    SELECT
        start + tokens AS stop,
        sum(tokens) OVER (ORDER BY start) AS tokens_so_far
    FROM documents
    WHERE corpus = chosen_corpus() AND tokens > 0
)

SELECT max(stop) AS first_position FROM running
WHERE tokens_so_far <= $counted
