-- The words and tags up to two places from each hit, its own among them, and the pairs of words that frame it.
-- Reads `context_tokens`.
WITH near AS (
    SELECT * FROM context_tokens
    WHERE abs(distance) <= 2
),

features AS (
    SELECT
        hit,
        concat_ws(' ', 'word', distance, word) AS feature
    FROM near
    UNION ALL
    SELECT
        hit,
        concat_ws(' ', 'tag', distance, pos) AS feature
    FROM near
    WHERE pos IS NOT NULL
    UNION ALL
    SELECT
        earlier.hit,
        concat_ws(' ', 'pair', earlier.distance, earlier.word, later.word) AS feature
    FROM near AS earlier
    INNER JOIN near AS later
        ON earlier.hit = later.hit AND later.distance = earlier.distance + if(earlier.distance = -1, 2, 1)
    WHERE earlier.distance != 0
)

SELECT DISTINCT
    hit,
    feature,
    1::FLOAT AS weight
FROM features
