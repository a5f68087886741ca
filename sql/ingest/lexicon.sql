-- All of the corpus's types, with their frequencies. Reads old_types, met_types, new_types and stored_spellings.
-- A word's id is that of its first type, so neither an append nor a parse changes it. Its variants share the id.
WITH spellings AS (
    SELECT
        word,
        min(word_id) AS word_id
    FROM (
        SELECT word, type_id AS word_id FROM new_types  -- noqa: LT09
        UNION ALL
        SELECT word, word_id FROM old_types  -- noqa: LT09
    ) AS new_and_old
    GROUP BY word
),

words AS (
    SELECT
        spellings.word,
        min(spellings.word_id) OVER (PARTITION BY coalesce(accepted.word, spellings.word)) AS word_id
    FROM spellings
    LEFT JOIN stored_spellings AS accepted ON spellings.word = accepted.variant AND accepted.corpus = $corpus
),

met_again AS (
    SELECT
        type_id,
        sum(frequency)::BIGINT AS frequency
    FROM met_types
    WHERE type_id IS NOT NULL
    GROUP BY type_id
)

SELECT old_types.* REPLACE (old_types.frequency + coalesce(met_again.frequency, 0) AS frequency)
FROM old_types
LEFT JOIN met_again ON old_types.type_id = met_again.type_id
WHERE old_types.frequency > 0 OR met_again.frequency IS NOT NULL
UNION ALL BY NAME
SELECT
    new_types.* EXCLUDE (place),
    words.word_id,
    if(new_types.lemma IS NULL, new_types.word, folded(new_types.lemma, $folding)) AS lemma_word
FROM new_types
INNER JOIN words ON new_types.word = words.word
