-- How often, and in how many documents, each unit stands near a hit. Reads `pairs`, which has the rows of every batch.
SELECT
    unit,
    sum(count)::BIGINT AS observed,
    count(DISTINCT document) AS documents
FROM pairs
GROUP BY unit
