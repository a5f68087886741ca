-- What a target's hits most often are, as lemmas and as words. Reads target_tokens.
WITH matches AS (
    SELECT
        string_agg(lemma_word, ' ' ORDER BY position) AS lemma,
        string_agg(word, ' ' ORDER BY position) AS word
    FROM target_tokens
    GROUP BY hit
)

SELECT
    mode(lemma ORDER BY lemma) AS lemma,
    mode(word ORDER BY word) AS word
FROM matches
