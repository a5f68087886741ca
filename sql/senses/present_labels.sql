-- The current labels of the occurrences at $positions, or of all: the highest-ranking label, the one by $origin and
-- $annotator (own_sense, own_source), and the senses that other people gave. Reads assigned and working_labels.
SELECT
    assigned.position,
    assigned.length,
    coalesce(assigned.sense, '') AS sense,
    assigned.origin,
    any_value(label.sense) FILTER (label.annotator IS NOT DISTINCT FROM $annotator::VARCHAR) AS own_sense,
    any_value(label.source) FILTER (label.annotator IS NOT DISTINCT FROM $annotator::VARCHAR) AS own_source,
    list(label.sense) FILTER (label.annotator IS DISTINCT FROM $annotator::VARCHAR AND label.origin = 'user') AS others
FROM assigned
LEFT JOIN working_labels AS label ON assigned.position = label.position AND label.origin = $origin
WHERE $positions::BIGINT[] IS NULL OR assigned.position IN (SELECT unnest($positions::BIGINT[]))
GROUP BY ALL
