-- The name of each saved sense of $target in $corpus, and whether the corpus's own files give it.
SELECT
    name,
    bool_or(is_given) AS is_given
FROM (
    SELECT
        unnest(senses) AS name,
        origin IN ('file', 'pseudoword') AS is_given
    FROM labels
    WHERE corpus = $corpus AND target = $target
    UNION ALL
    SELECT
        name,
        false AS is_given
    FROM stored_senses
    WHERE corpus = $corpus AND target = $target
) AS names
GROUP BY name;
