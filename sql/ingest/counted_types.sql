WITH totals AS (
    SELECT
        type_id,
        sum(frequency)::BIGINT AS frequency
    FROM type_counts
    GROUP BY type_id
)

SELECT
    lexicon.*,
    totals.frequency
FROM lexicon
INNER JOIN totals ON lexicon.type_id = totals.type_id
