SELECT
    as_label(word, pos) AS word,
    sum(frequency)::BIGINT AS frequency
FROM candidates
GROUP BY ALL
