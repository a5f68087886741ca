-- The `hits` to give vectors for. With `only_instances`, a target whose instances came with the corpus, or that is a
-- pseudoword, stands for those and for any that a person has labelled since.
WITH labelled AS MATERIALIZED (
    SELECT
        position,
        bool_or(origin = 'file') AS has_own_context,
        bool_or(origin != 'user') AS is_given
    FROM labels
    WHERE corpus = chosen_corpus() AND target = $target AND origin IN ('user', 'file', 'pseudoword')
    GROUP BY position
)

SELECT
    hits.position,
    hits.length,
    if(labelled.has_own_context, 'file', '') AS origin
FROM hits
LEFT JOIN labelled ON hits.position = labelled.position
QUALIFY labelled.position IS NOT NULL OR NOT $only_instances OR bool_or(labelled.is_given) OVER () IS NOT TRUE
ORDER BY hits.hit
