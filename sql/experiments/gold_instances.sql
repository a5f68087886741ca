-- The instances in the scope that people or files labelled, of $targets or, if that is empty, of all targets.
-- Reads instances.
SELECT
    instances.target,
    instances.id,
    instances.position,
    instances.length,
    instances.senses,
    instances.origin
FROM instances
SEMI JOIN scope_tokens ON instances.position = scope_tokens.position
WHERE
    instances.corpus = chosen_corpus() AND instances.origin IN ('user', 'file') AND instances.sense IS NOT NULL
    AND (len($targets::VARCHAR[]) = 0 OR list_contains($targets::VARCHAR[], instances.target))
ORDER BY instances.target, instances.position
