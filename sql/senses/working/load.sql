-- A working copy of one target's labels, with senses by name, and views of it. Reads labels and hits.
CREATE OR REPLACE TEMP TABLE working_labels AS
SELECT
    position,
    length,
    document,
    senses[1] AS sense,
    origin,
    annotator,
    source,
    confidence,
    origin IN ('user', 'file', 'pseudoword') AS is_trusted,
    FALSE AS is_hidden
FROM labels
WHERE corpus = $corpus AND target = $target AND len(senses) > 0;

-- What people wrote about the lines. A note is saved with its author's label, or alone.
CREATE OR REPLACE TEMP TABLE working_notes AS
SELECT
    position,
    length,
    document,
    annotator,
    note
FROM labels
WHERE corpus = $corpus AND target = $target AND note IS NOT NULL;

-- The lines to which people gave different senses, and which have no ruling yet.
CREATE OR REPLACE TEMP VIEW disputes AS
SELECT position FROM working_labels
WHERE origin = 'user'
GROUP BY position
HAVING min(sense) != max(sense) AND NOT bool_or(annotator IS NOT DISTINCT FROM 'ruling');

-- Each occurrence with its highest-ranking label, if any, as `instances` will show it once the labels are saved.
CREATE OR REPLACE TEMP VIEW assigned AS
SELECT
    hits.*,
    label.sense,
    label.origin,
    label.source,
    label.confidence,
    coalesce(label.is_trusted, FALSE) AS is_trusted
FROM hits
LEFT JOIN working_labels AS label ON hits.position = label.position AND NOT label.is_hidden
QUALIFY row_number() OVER (PARTITION BY hits.hit ORDER BY label_rank(label.origin, label.annotator)) = 1;

-- The senses, from the commonest.
CREATE OR REPLACE TEMP VIEW sense_sizes AS
SELECT
    sense,
    count(*) AS instances,
    100 * count(*) / sum(count(*)) OVER () AS share,
    row_number() OVER (ORDER BY count(*) DESC, try_cast(sense AS INTEGER) ASC, sense ASC) AS place
FROM assigned
WHERE sense IS NOT NULL
GROUP BY sense;
