-- For each of $positions that has a label: the sense that counts, its origin, and every person's own sense.
-- Reads instances and labels.
SELECT
    instances.position,
    instances.sense,
    instances.origin,
    coalesce(
        list([coalesce(labels.annotator, ''), labels.senses[1]] ORDER BY labels.annotator)
        FILTER (len(labels.senses) > 0),
        []
    ) AS people
FROM instances
LEFT JOIN labels ON instances.position = labels.position AND labels.target = $target AND labels.origin = 'user'
WHERE instances.target = $target AND list_contains($positions::BIGINT[], instances.position)
GROUP BY instances.position, instances.sense, instances.origin
