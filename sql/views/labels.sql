-- The priority of an instance's labels: the one that sorts first wins. Among people, a ruling comes first, then the
-- user, who gives no name, and then the named annotators in alphabetical order.
CREATE OR REPLACE MACRO label_rank(origin, annotator) AS
list_position(['user', 'file', 'pseudoword', 'model', 'tagger', 'cluster'], origin)
|| if(annotator = 'ruling', '', ' ' || coalesce(annotator, ''));

-- How far a line's sense may be wrong, from 0 to 1. It is 0 for a line that a person labelled, and 1 for an outlier or
-- a line with no sense. Otherwise it is 1 less the product of the line's confidence and the stability of its sense.
CREATE OR REPLACE MACRO line_doubt(sense, origin, source, confidence, stability) AS CASE
    WHEN origin IN ('user', 'file', 'pseudoword') THEN 0
    WHEN sense IS NULL OR starts_with(source, 'outlier ') THEN 1
    ELSE 1 - coalesce(confidence, 1) * coalesce(stability, 1)
END;

-- Every label of every instance. A stored label has the id of its sense, and this view shows the sense's name.
-- An id with no row in stored_senses is its own name, as are the labels that came with the corpus.
CREATE OR REPLACE VIEW labels AS
SELECT label.* REPLACE (if(sense.name IS NULL, label.senses, [sense.name]) AS senses)
FROM stored_labels AS label
LEFT JOIN stored_senses AS sense
    ON
        label.corpus = sense.corpus AND label.target = sense.target
        AND if(label.origin IN ('file', 'pseudoword'), NULL, label.senses[1]) = sense.id;

-- Each instance once, with its highest-priority label. Of several senses, `sense` is the one that weighs most.
CREATE OR REPLACE VIEW instances AS
SELECT
    corpus,
    target,
    id,
    document,
    position,
    length,
    senses[coalesce(list_position(weights, list_max(weights)), 1)] AS sense,
    senses,
    weights,
    origin,
    source,
    confidence,
    annotator
FROM labels
WHERE len(senses) > 0 OR origin != 'user'  -- a note alone is no label
QUALIFY row_number() OVER (
    PARTITION BY corpus, target, position ORDER BY len(senses) = 0, label_rank(origin, annotator)
) = 1;

-- The user's own dictionary: a row for each saved sense of each word, with what `edit` wrote about it.
CREATE OR REPLACE VIEW entries AS
SELECT
    sense.corpus,
    sense.target AS word,
    sense.name AS sense,
    sense.status,
    sense.definition,
    sense.definition_source,
    sense.usage,
    sense.pos,
    sense.note,
    sense.entry_note,
    sense.place,
    above.name AS parent,
    sense.phrase,
    sense.is_aside,
    sense.examples
FROM stored_senses AS sense
LEFT JOIN stored_senses AS above
    ON sense.corpus = above.corpus AND sense.target = above.target AND sense.parent = above.id;

CREATE OR REPLACE VIEW results AS SELECT * FROM stored_results;
