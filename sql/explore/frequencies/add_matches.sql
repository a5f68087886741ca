-- Count each distinct match in each document. Reads `found` (gram, document): the hits of whole documents.
INSERT INTO grams
SELECT
    gram,
    document,
    count(*) AS count
FROM found
WHERE gram NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[]))) AND gram IS NOT NULL
GROUP BY gram, document
