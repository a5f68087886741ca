-- The type of the metadata column $column, and its first and last year. Reads `regions`.
WITH dates (value) AS (
    SELECT DISTINCT columns(lambda name: name = $column) FROM regions -- noqa: PRS
)

SELECT
    typeof(min(value)) AS type,
    try_cast(regexp_extract(min(value)::VARCHAR, '^-?\d+') AS BIGINT) AS first_year,
    try_cast(regexp_extract(max(value)::VARCHAR, '^-?\d+') AS BIGINT) AS last_year
FROM dates
