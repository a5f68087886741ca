-- Each lemma with those of its words that a list leaves out: $stop_words, and words with no letter. Reads scope_types.
SELECT
    lemma_word,
    list(DISTINCT word ORDER BY word) AS words
FROM scope_types
WHERE word != lemma_word AND (NOT has_letter(word) OR word IN (SELECT as_word(unnest($stop_words::VARCHAR[]))))
GROUP BY lemma_word
