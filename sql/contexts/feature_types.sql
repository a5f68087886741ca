-- Map each word type to its feature label. The real words that make up a pseudoword all map to the pseudoword.
-- Reads `candidates`.
SELECT
    types.type_id,
    if(
        list_contains($parts::VARCHAR[], types.lemma_word) OR list_contains($parts::VARCHAR[], types.word),
        $target,
        as_label(candidates.word, candidates.pos)
    ) AS feature
FROM candidates
INNER JOIN scope_types AS types ON candidates.type_id = types.type_id
