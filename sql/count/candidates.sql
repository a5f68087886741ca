-- The types that may be features, each with the label that it counts as.
SELECT
    type_id,
    unit_word($unit, word, lemma_word) AS word,
    unit_pos($unit, pos) AS pos,
    frequency
FROM scope_types
WHERE
    has_letter(scope_types.word)
    AND scope_types.word NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
    AND unit_word($unit, scope_types.word, lemma_word) NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
