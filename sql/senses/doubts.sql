-- How far a word's senses may be wrong. A line's doubt is 1 less the product of its confidence and the stability of its
-- sense. It is 1 for an outlier or a line with no sense, and 0 for one that a person labelled. Reads assigned.
WITH judged AS (
    SELECT
        sense,
        confidence,
        starts_with(source, 'outlier ') AS is_outlier,
        list_extract($stabilities::DOUBLE[], list_position($names::VARCHAR[], sense)) AS stability,
        CASE
            WHEN is_trusted THEN 0
            WHEN sense IS NULL OR is_outlier THEN 1
            ELSE 1 - coalesce(confidence, 1) * coalesce(stability, 1)
        END AS doubt
    FROM assigned
)

SELECT
    count(DISTINCT sense) AS senses,
    round(100 * avg(doubt), 1) AS doubt,
    count(*) FILTER (confidence < 0.6) AS unsure,
    count(*) FILTER (is_outlier) AS outliers,
    count(*) FILTER (sense IS NULL) AS unassigned
FROM judged
