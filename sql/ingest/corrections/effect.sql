-- How many tokens the sheets have given another word, and how many another lemma. Reads stored_types.
SELECT
    coalesce(sum(frequency) FILTER (word != uncorrected['word']), 0) AS respelt,
    coalesce(sum(frequency) FILTER (lemma IS DISTINCT FROM uncorrected['lemma']), 0) AS relemmatised
FROM stored_types
WHERE corpus = $corpus AND uncorrected IS NOT NULL
