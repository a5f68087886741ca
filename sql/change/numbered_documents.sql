-- The documents of the corpus, numbered in the order of the text. `gap` is how many of the positions before a document
-- are not the corpus's. Samples hash `number` and `position - gap`, which depend on the text alone, whereas ids and
-- positions also depend on what was undone or removed earlier.
SELECT
    document,
    start,
    tokens,
    row_number() OVER in_order - 1 AS number,
    (start + tokens - sum(tokens) OVER in_order)::BIGINT AS gap
FROM documents
WHERE corpus = chosen_corpus()
WINDOW in_order AS (ORDER BY start, document)
