-- What each person said of the lines that have a colleague's label or a note: "Ann: river (or the town?); Bob: money".
-- Reads working_labels and working_notes.
WITH said AS (
    SELECT
        position,
        annotator,
        sense AS text
    FROM working_labels
    WHERE origin = 'user'
    UNION ALL
    SELECT
        position,
        annotator,
        '(' || note || ')' AS text
    FROM working_notes
),

by_person AS (
    SELECT
        position,
        annotator,
        coalesce(annotator, 'you') || ': ' || string_agg(text, ' ' ORDER BY starts_with(text, '('), text) AS opinion
    FROM said
    GROUP BY position, annotator
)

SELECT
    position,
    string_agg(opinion, '; ' ORDER BY annotator NULLS FIRST) AS opinions
FROM by_person
GROUP BY position
HAVING count(annotator) > 0 OR position IN (SELECT working_notes.position FROM working_notes)
