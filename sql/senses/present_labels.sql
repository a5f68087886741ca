-- The occurrences at some positions, or all, before $origin and $annotator label them. Each has the label that counts,
-- this annotator's own label, and the senses that other people gave. Reads assigned and working_labels.
WITH by_position AS (
    SELECT
        position,
        any_value(sense) FILTER (annotator IS NOT DISTINCT FROM $annotator::VARCHAR) AS own_sense,
        any_value(source) FILTER (annotator IS NOT DISTINCT FROM $annotator::VARCHAR) AS own_source,
        list(sense) FILTER (annotator IS DISTINCT FROM $annotator::VARCHAR AND origin = 'user') AS others
    FROM working_labels
    WHERE origin = $origin
    GROUP BY position
)

SELECT
    assigned.position,
    assigned.length,
    coalesce(assigned.sense, '') AS sense,
    assigned.origin,
    by_position.own_sense,
    by_position.own_source,
    coalesce(by_position.others, []) AS others
FROM assigned
LEFT JOIN by_position ON assigned.position = by_position.position
WHERE $positions::BIGINT[] IS NULL OR assigned.position IN (SELECT unnest($positions::BIGINT[]))
