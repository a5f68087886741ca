-- The values of a column of numbers or dates, in up to $size ranges. Reads facet (value, document, tokens).
WITH steps AS (
    SELECT
        value,
        ntile($size) OVER (ORDER BY value) AS step
    FROM facet
    WHERE value IS NOT NULL
    GROUP BY value
)

SELECT
    min(facet.value)::VARCHAR AS first,
    max(facet.value)::VARCHAR AS last,
    count(DISTINCT facet.document) AS documents,
    sum(facet.tokens)::BIGINT AS tokens
FROM facet
INNER JOIN steps ON facet.value = steps.value
GROUP BY steps.step
ORDER BY steps.step
