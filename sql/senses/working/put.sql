-- Apply `changed_labels` to working_labels, replacing earlier labels by the same $origin and $annotator on the same
-- occurrences. A NULL sense withdraws a label. Reads changed_labels and hits.
DELETE FROM working_labels
WHERE
    origin = $origin AND annotator IS NOT DISTINCT FROM $annotator::VARCHAR
    AND position IN (SELECT changed_labels.position FROM changed_labels);

INSERT INTO working_labels BY NAME
SELECT
    changed_labels.*,
    hits.length,
    hits.document,
    $origin::VARCHAR AS origin,
    $annotator::VARCHAR AS annotator,
    $origin = 'user' AS is_trusted,
    FALSE AS is_hidden
FROM changed_labels
INNER JOIN hits ON changed_labels.position = hits.position
WHERE changed_labels.sense IS NOT NULL
