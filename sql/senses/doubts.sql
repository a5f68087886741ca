-- How far a word's senses may be wrong: the mean doubt of its lines, and the kinds of doubtful line. Reads assigned.
WITH judged AS (
    SELECT
        *,
        list_extract($stabilities::DOUBLE[], list_position($names::VARCHAR[], sense)) AS stability
    FROM assigned
)

SELECT
    count(DISTINCT sense) AS senses,
    round(100 * avg(line_doubt(sense, origin, source, confidence, stability)), 1) AS doubt,
    count(*) FILTER (confidence < 0.6) AS unsure,
    count(*) FILTER (starts_with(source, 'outlier ')) AS outliers,
    count(*) FILTER (sense IS NULL) AS unassigned
FROM judged
