-- Hits per million tokens in each group, also where there is no hit. Reads `hits` and `grouped_sentences`.
WITH per_sentence AS (
    SELECT
        sentence,
        count(*) AS hits
    FROM hits
    GROUP BY sentence
)

SELECT
    sentences.group_id,
    coalesce(sum(per_sentence.hits), 0)::BIGINT AS hits,
    sum(sentences.tokens)::BIGINT AS tokens,
    1e6 * coalesce(sum(per_sentence.hits), 0) / nullif(sum(sentences.tokens), 0) AS per_million
FROM grouped_sentences AS sentences
LEFT JOIN per_sentence ON sentences.sentence = per_sentence.sentence
GROUP BY sentences.group_id
ORDER BY sentences.group_id
