-- The name under which a typed word's senses are saved. Senses that were saved under one of its other spellings stay
-- there, so the name is the first with labels of: the typed spelling, the standard one, and any other.
-- Reads stored_labels.
SELECT
    coalesce(
        first(target ORDER BY target = folded($typed, corpus_folding($corpus)) DESC, target = $word DESC, target ASC),
        $word
    ) AS name
FROM (
    SELECT DISTINCT target FROM stored_labels
    WHERE corpus = $corpus
) AS labelled
WHERE standard_word(target, $corpus) = $word
