-- The senses of $headwords, in the dictionary's order, with the forms that the corpus has of each headword.
-- Reads headword_senses and stored_types.
WITH inflections AS (
    SELECT
        lemma_word,
        list(DISTINCT word ORDER BY word) AS forms
    FROM stored_types
    WHERE corpus = chosen_corpus() AND lemma_word IN (SELECT unnest($headwords::VARCHAR[]))
    GROUP BY lemma_word
)

SELECT
    senses.*,
    coalesce(inflections.forms, []) AS forms
FROM headword_senses AS senses
LEFT JOIN inflections ON senses.headword = inflections.lemma_word
WHERE senses.headword IN (SELECT unnest($headwords::VARCHAR[]))
ORDER BY senses.headword, senses.word != senses.headword, senses.word, senses.number
