-- A shard's types, each with its ids if the corpus has met it before.
SELECT
    shard_types.*,
    lexicon.type_id,
    lexicon.word_id
FROM shard_types
LEFT JOIN lexicon
    ON
        shard_types.form = lexicon.form
        AND shard_types.space_after = lexicon.space_after
        AND shard_types.lemma IS NOT DISTINCT FROM lexicon.lemma
        AND shard_types.pos IS NOT DISTINCT FROM lexicon.pos
