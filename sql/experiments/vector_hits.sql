-- The `hits` to give vectors for. With $only_instances, if the target is a pseudoword or its instances came with the
-- corpus, keep only those instances and any hits that a person has labelled since.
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
