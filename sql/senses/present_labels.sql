-- The current labels of the occurrences at $positions, or of all: the highest-ranking label, the one by $origin and
-- $annotator (own_sense, own_source), and the senses that other people gave. A ruling is the unnamed user's own label.
-- Reads assigned, working_labels and disputes.
WITH owned AS (
    SELECT
        *,
        coalesce(annotator = 'ruling', FALSE) AS is_ruling,
        coalesce(nullif(annotator, 'ruling'), '') = coalesce($annotator::VARCHAR, '') AS is_own
    FROM working_labels
    WHERE origin = $origin
)

SELECT
    assigned.position,
    assigned.length,
    coalesce(assigned.sense, '') AS sense,
    assigned.origin,
    arg_max(label.sense, label.is_ruling) FILTER (label.is_own) AS own_sense,
    arg_max_null(label.source, label.is_ruling) FILTER (label.is_own) AS own_source,
    coalesce(list(label.sense) FILTER (NOT label.is_own AND label.origin = 'user'), []) AS others,
    coalesce(bool_or(label.is_ruling), FALSE) AS is_ruled,
    assigned.position IN (SELECT disputes.position FROM disputes) AS is_disputed
FROM assigned
LEFT JOIN owned AS label ON assigned.position = label.position
WHERE $positions::BIGINT[] IS NULL OR assigned.position IN (SELECT unnest($positions::BIGINT[]))
GROUP BY assigned.position, assigned.length, assigned.sense, assigned.origin
