-- The words of $corpus that have saved senses, with how far each entry has got. Drafts come first, from the most
-- doubtful. Reads stored_senses, instances and labels.
WITH own_senses AS (
    SELECT * FROM stored_senses
    WHERE corpus = $corpus
),

lines AS (
    SELECT
        instances.target,
        count(*) AS instances,
        list(DISTINCT instances.sense) AS used,
        round(100 * avg(line_doubt(
            instances.sense, instances.origin, instances.source, instances.confidence, own_senses.stability
        )), 1) AS doubt
    FROM instances
    LEFT JOIN own_senses ON instances.target = own_senses.target AND instances.sense = own_senses.name
    WHERE instances.corpus = $corpus
    GROUP BY instances.target
),

written AS (
    SELECT
        own_senses.target,
        any_value(own_senses.status) AS status,
        count(*) FILTER (NOT own_senses.is_aside) AS senses,
        count(own_senses.definition) FILTER (NOT own_senses.is_aside) AS defined
    FROM own_senses
    LEFT JOIN lines ON own_senses.target = lines.target
    WHERE own_senses.is_edited OR list_contains(lines.used, own_senses.name)
    GROUP BY own_senses.target
),

disputes AS (
    SELECT target FROM labels
    WHERE corpus = $corpus AND origin = 'user' AND len(senses) > 0
    GROUP BY target, position
    HAVING min(senses[1]) != max(senses[1]) AND NOT bool_or(annotator IS NOT DISTINCT FROM 'ruling')
)

SELECT
    written.target AS word,
    written.status,
    written.senses,
    written.defined,
    coalesce(lines.instances, 0) AS instances,
    lines.doubt,
    (
        SELECT count(*) FROM disputes
        WHERE disputes.target = written.target
    ) AS disputed
FROM written
LEFT JOIN lines ON written.target = lines.target
WHERE $status::VARCHAR IS NULL OR written.status = $status
ORDER BY list_position(['draft', 'checked', 'done'], written.status) ASC, lines.doubt DESC, written.target ASC
