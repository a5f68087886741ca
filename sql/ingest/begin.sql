-- The corpus's types so far, and counts to which each new shard adds.
CREATE TEMP TABLE lexicon AS SELECT * EXCLUDE (corpus, frequency) FROM scope_types;

CREATE TEMP TABLE type_counts AS
SELECT
    type_id,
    frequency
FROM scope_types;

CREATE TEMP TABLE word_counts AS
SELECT
    word_id,
    document_frequency
FROM vocabulary
WHERE corpus = getvariable('chosen_corpus');
