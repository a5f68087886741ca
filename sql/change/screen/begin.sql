-- Prepare to count the text in runs of whole documents, of about `size` tokens each, and list those runs.
-- A passage is as much of one document as lies on one side. Its id is twice the document's number, plus 1 in the focus.
-- Reads `candidates`, `numbered_documents`, and `grouped_sentences`, in which the focus is group 1.
CREATE OR REPLACE TEMP MACRO passage_tokens(first_position, last_position) AS TABLE
    SELECT
        token.sentence,
        token.position - numbered.gap AS position,
        token.type_id,
        grouped_sentences.unit,
        2 * numbered.number + grouped_sentences.group_id AS passage
    FROM numbered_documents AS numbered
    INNER JOIN grouped_sentences ON numbered.document = grouped_sentences.document
    INNER JOIN stored_tokens AS token ON grouped_sentences.sentence = token.sentence
    WHERE
        token.position BETWEEN first_position AND last_position
        AND numbered.start BETWEEN first_position AND last_position;

-- The types of the words that may be common enough to rank. Words are numbered from the commonest.
CREATE OR REPLACE TEMP TABLE word_types AS
SELECT
    unnest(list(type_id)) AS type_id,
    as_label(word, pos) AS label,
    row_number() OVER (ORDER BY sum(frequency) DESC, word ASC, pos ASC)::INTEGER AS word_id
FROM candidates
GROUP BY word, pos
HAVING sum(frequency) >= 2 * $min_count;

CREATE OR REPLACE TEMP TABLE word_counts (word_id INTEGER, is_focus BOOLEAN, frequency BIGINT, documents BIGINT);

CREATE OR REPLACE TEMP TABLE contexts (word_id INTEGER, passage BIGINT, unit BIGINT, row_ids INTEGER[]);

SELECT
    min(start) AS first_position,
    max(start + tokens) - 1 AS last_position
FROM scope_documents
WHERE tokens > 0
GROUP BY start // $size
ORDER BY first_position
