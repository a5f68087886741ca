-- Each sampling unit in each group, with its size there. Reads `grouped_sentences`.
SELECT
    group_id,
    unit,
    sum(tokens)::BIGINT AS tokens,
    row_number() OVER (ORDER BY min(sentence)) - 1 AS unit_id
FROM grouped_sentences
GROUP BY group_id, unit
HAVING sum(tokens) > 0
