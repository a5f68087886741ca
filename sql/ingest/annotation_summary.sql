-- A corpus's number of tokens, and of distinct words, lemmas and tags. Reads stored_types.
SELECT
    corpus,
    $language::VARCHAR AS language,
    sum(frequency)::BIGINT AS tokens,
    count(DISTINCT word_id) AS words,
    count(DISTINCT lemma_word) FILTER (lemma IS NOT NULL) AS lemmas,
    count(DISTINCT pos) AS tags
FROM stored_types
WHERE corpus = $corpus
GROUP BY corpus
