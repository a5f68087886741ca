-- Map each new shard's local type ids to the corpus's ids. Reads staged_types, met_types, new_types and lexicon.
WITH ids AS (
    SELECT * FROM met_types
    WHERE type_id IS NOT NULL
    UNION ALL BY NAME
    SELECT * EXCLUDE (word) FROM new_types
)

SELECT
    staged_types.shard,
    staged_types.local_id,
    lexicon.type_id,
    lexicon.word_id
FROM staged_types
INNER JOIN ids
    ON
        staged_types.form = ids.form
        AND staged_types.space_after = ids.space_after
        AND staged_types.lemma IS NOT DISTINCT FROM ids.lemma
        AND staged_types.pos IS NOT DISTINCT FROM ids.pos
INNER JOIN lexicon ON ids.type_id = lexicon.type_id
