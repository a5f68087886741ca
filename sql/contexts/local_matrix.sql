-- The local word matrix: how often each feature occurs in the window of each other, in the text around the hits.
-- Reads `local_tokens` and `features`.
WITH coded AS MATERIALIZED (
    SELECT
        local_tokens.position,
        local_tokens.segment,
        features.id
    FROM local_tokens
    INNER JOIN features ON local_tokens.feature = features.feature
),

reached AS (
    SELECT
        coded.* REPLACE (coded.position + offsets.distance AS position),
        offsets.distance
    FROM coded
    CROSS JOIN range(-$left, $right + 1) AS offsets (distance)
    WHERE offsets.distance != 0
)

SELECT
    reached.id AS row_id,
    coded.id AS column_id,
    sum(decayed($decay, reached.distance, if(reached.distance < 0, $left, $right)))::DOUBLE AS weight
FROM reached
INNER JOIN coded ON reached.position = coded.position AND reached.segment = coded.segment
GROUP BY reached.id, coded.id
