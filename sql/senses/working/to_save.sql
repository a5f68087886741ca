-- One origin's labels, with the id of each sense in place of its name, and people's notes.
-- Reads working_labels and working_notes.
WITH chosen AS (
    SELECT * REPLACE (list_extract($ids::VARCHAR[], list_position($names::VARCHAR[], sense)) AS sense)
    FROM working_labels
    WHERE origin = $origin
),

notes AS (
    SELECT * FROM working_notes
    WHERE $origin = 'user'
)

SELECT
    chosen.* REPLACE (
        coalesce(chosen.position, notes.position) AS position,
        coalesce(chosen.length, notes.length) AS length,
        coalesce(chosen.document, notes.document) AS document,
        coalesce(chosen.annotator, notes.annotator) AS annotator
    ),
    notes.note
FROM chosen
FULL JOIN notes ON chosen.position = notes.position AND chosen.annotator IS NOT DISTINCT FROM notes.annotator
