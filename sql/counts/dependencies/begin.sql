-- Each type's row in the space, or NULL. Words without a row are still needed as prepositions.
-- Reads `scope_types`, `candidates` and `ranked`.
CREATE TEMP TABLE type_rows AS
SELECT
    scope_types.type_id,
    scope_types.word,
    scope_types.lemma_word,
    scope_types.pos,
    ranked.id AS row_id
FROM scope_types
LEFT JOIN candidates ON scope_types.type_id = candidates.type_id
LEFT JOIN ranked ON candidates.word = ranked.word AND candidates.pos IS NOT DISTINCT FROM ranked.pos;

-- add_stretch.sql fills this.
CREATE TEMP TABLE arc_counts (head INTEGER, relation VARCHAR, dependent INTEGER, count INTEGER)
