-- The types that may be features, each with the word or lemma and tag to count it under. Reads `scope_types`.
WITH stop_words AS (
    SELECT as_word(unnest($stop_words::VARCHAR[])) AS stop_word
)

SELECT
    types.type_id,
    unit_word($unit, types.word, types.lemma_word) AS word,
    unit_pos($unit, types.pos) AS pos,
    types.frequency
FROM scope_types AS types
WHERE
    has_letter(types.word)
    AND types.word NOT IN (SELECT stop_word FROM stop_words)
    AND unit_word($unit, types.word, types.lemma_word) NOT IN (SELECT stop_word FROM stop_words)
