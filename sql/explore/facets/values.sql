-- The $size values of a metadata column that have the most text, in their own order. Reads facet (value, document,
-- tokens).
WITH largest AS (
    SELECT
        value,
        count(DISTINCT document) AS documents,
        sum(tokens)::BIGINT AS tokens
    FROM facet
    GROUP BY value
    ORDER BY sum(tokens) DESC, value ASC
    LIMIT $size
)

SELECT
    value::VARCHAR AS first,
    value::VARCHAR AS last,
    documents,
    tokens
FROM largest
ORDER BY value
