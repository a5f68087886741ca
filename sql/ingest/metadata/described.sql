-- Summarise one column of metadata: its type, counts and range. Reads one_column (value).
SELECT
    $name AS "column",
    typeof(min(value)) AS type,
    count(value) AS documents,
    count(DISTINCT value) AS "values", -- noqa: RF06
    min(value)::VARCHAR AS first,
    max(value)::VARCHAR AS last
FROM one_column
