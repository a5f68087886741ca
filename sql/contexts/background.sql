-- A random sample of up to $size tokens of the corpus, each of a different word. Content words come first.
WITH texts AS (
    SELECT
        start,
        sum(tokens) OVER (ORDER BY start) - tokens AS tokens_before,
        sum(tokens) OVER () AS total
    FROM scope_documents
    WHERE tokens > 0
),

places AS (
    SELECT DISTINCT hash(draws.draw) % (SELECT max(texts.total) FROM texts) AS place
    FROM range(4 * $size) AS draws (draw)
),

drawn AS MATERIALIZED (
    SELECT
        hash(places.place) AS lot,
        (texts.start + places.place - texts.tokens_before)::BIGINT AS position
    FROM places
    ASOF INNER JOIN texts ON places.place >= texts.tokens_before
)

SELECT
    arg_min(drawn.position, drawn.lot) AS position,
    1 AS length
FROM tokens
INNER JOIN drawn ON tokens.position = drawn.position
GROUP BY tokens.word
ORDER BY NOT has_letter(tokens.word), list_contains($stop_words::VARCHAR[], tokens.word), min(drawn.lot)
LIMIT $size
