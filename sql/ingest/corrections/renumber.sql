-- Give each word in lexicon the id of its first type, and list each type's word id. Also creates word_counts, empty.
UPDATE lexicon SET word_id = words.word_id
FROM (
    SELECT
        word,
        min(type_id) AS word_id
    FROM lexicon
    GROUP BY word
) AS words
WHERE lexicon.word = words.word;

CREATE TEMP TABLE word_counts (word_id INTEGER, document_frequency BIGINT);

SELECT
    type_id,
    word_id
FROM lexicon
ORDER BY type_id
