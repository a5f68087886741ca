-- Ids for the types that are new. A word's id is that of its first type, so no append changes it.
WITH unseen AS (
    SELECT * EXCLUDE (type_id, word_id) FROM known_types
    WHERE type_id IS NULL
),

numbered AS (
    SELECT
        *,
        ($first_id + row_number() OVER (ORDER BY local_id) - 1)::INTEGER AS type_id,
        as_word(form) AS word
    FROM unseen
),

words AS (
    SELECT
        word,
        min(word_id) AS word_id
    FROM (
        SELECT
            word,
            type_id AS word_id
        FROM numbered
        UNION ALL
        SELECT
            lexicon.word,
            lexicon.word_id
        FROM lexicon
        SEMI JOIN numbered ON lexicon.word = numbered.word
    ) AS new_and_old
    GROUP BY word
)

SELECT
    numbered.*,
    words.word_id,
    coalesce(as_word(numbered.lemma), numbered.word) AS lemma_word
FROM numbered
INNER JOIN words ON numbered.word = words.word
