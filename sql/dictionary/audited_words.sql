-- The headwords that an audit of the whole dictionary reads, from the commonest. Reads headword_senses,
-- headword_parts and scope_types.
-- A headword of several words is counted under those of its words that are audited, and else has a turn of its own.
WITH spellings AS (
    SELECT
        frequency,
        unnest(list_distinct([word, lemma_word])) AS word
    FROM scope_types
),

common AS (
    SELECT
        word,
        sum(frequency)::BIGINT AS frequency
    FROM spellings
    GROUP BY word
    HAVING sum(frequency) >= $min_count
),

words AS (
    SELECT common.* FROM common
    SEMI JOIN headword_senses ON common.word = headword_senses.headword
    WHERE NOT list_contains($stop_words::VARCHAR[], common.word)
)

SELECT * FROM words
UNION
SELECT
    parts.headword AS word,
    min(common.frequency) AS frequency
FROM headword_parts AS parts
LEFT JOIN common ON parts.part = common.word
LEFT JOIN words ON parts.part = words.word
WHERE parts.headword NOT IN (SELECT audited.word FROM words AS audited)
GROUP BY parts.headword
HAVING count(common.word) = count(*) AND count(words.word) = 0
ORDER BY frequency DESC, word ASC
