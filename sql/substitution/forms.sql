-- Each word's commonest lemma and tag, among those that have a row in the space.
-- Reads `stored_types` and `stored_rows`.
SELECT
    word,
    lemma_word,
    pos
FROM stored_types AS types
SEMI JOIN stored_rows ON types.lemma_word = stored_rows.word AND stored_rows.space = $space
WHERE corpus = $corpus
GROUP BY word, lemma_word, pos
QUALIFY row_number() OVER (PARTITION BY word ORDER BY sum(frequency) DESC, lemma_word ASC, pos ASC) = 1
