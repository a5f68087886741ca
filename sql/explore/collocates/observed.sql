-- How often, in how many lines and in how many documents each unit stands near a hit. Reads `pairs`.
SELECT
    unit,
    sum(count)::BIGINT AS observed,
    sum(lines)::BIGINT AS lines,
    count(DISTINCT document) AS documents
FROM pairs
GROUP BY unit
