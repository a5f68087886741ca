-- The earliest and latest date of each sense, from the metadata column $column. Reads assigned and regions.
WITH dated AS (
    SELECT
        sentence,
        columns(lambda name: name = $column) AS value -- noqa: PRS
    FROM regions
)

SELECT
    assigned.sense,
    min(dated.value)::VARCHAR AS first_date,
    max(dated.value)::VARCHAR AS last_date
FROM assigned
INNER JOIN dated ON assigned.sentence = dated.sentence
GROUP BY assigned.sense
