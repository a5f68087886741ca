-- Each word's frequency in the reference. Documents are not counted, to save time. Reads `candidates`.
SELECT
    as_label(word, pos) AS word,
    sum(frequency)::BIGINT AS frequency,
    NULL::BIGINT AS documents
FROM candidates
GROUP BY ALL
