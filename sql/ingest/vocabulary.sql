-- A corpus's vocabulary: each word's frequency and document frequency. Reads lexicon and word_counts.
WITH words AS (
    SELECT
        word_id,
        word,
        sum(frequency)::BIGINT AS frequency
    FROM lexicon
    GROUP BY word_id, word
),

spread AS (
    SELECT
        word_id,
        sum(document_frequency)::BIGINT AS document_frequency
    FROM word_counts
    GROUP BY word_id
)

SELECT
    words.*,
    spread.document_frequency
FROM words
INNER JOIN spread ON words.word_id = spread.word_id
ORDER BY words.word
