-- Add `changed_notes` to working_notes, replacing earlier notes by the same $annotator on the same occurrences.
-- Reads changed_notes and hits.
DELETE FROM working_notes
WHERE
    annotator IS NOT DISTINCT FROM $annotator::VARCHAR
    AND position IN (SELECT changed_notes.position FROM changed_notes);

INSERT INTO working_notes BY NAME
SELECT
    changed_notes.*,
    hits.length,
    hits.document,
    $annotator::VARCHAR AS annotator
FROM changed_notes
INNER JOIN hits ON changed_notes.position = hits.position
