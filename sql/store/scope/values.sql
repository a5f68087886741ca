-- The commonest values of one column of $view, which is regions or document_regions.
WITH one_column AS (
    SELECT COLUMNS(LAMBDA name: lower(name) = lower($column)) AS value -- noqa: PRS, CP02
    FROM query_table($view)
)

SELECT value FROM one_column
WHERE value IS NOT NULL
GROUP BY value
ORDER BY count(*) DESC, value ASC
LIMIT $size
