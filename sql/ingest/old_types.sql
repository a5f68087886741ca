-- A corpus's stored types, with the words and lemmas that they had before the user's sheets changed them.
-- Reads stored_types.
SELECT
    * EXCLUDE (corpus, uncorrected) REPLACE (
        coalesce(uncorrected['word'], word) AS word,
        if(uncorrected IS NULL, lemma, uncorrected['lemma']) AS lemma,
        coalesce(uncorrected['lemma_word'], lemma_word) AS lemma_word
    )
FROM stored_types
WHERE corpus = $corpus
