-- The tokens of the user's sentences, as `dependency_arcs` takes them. Reads `typed_tokens`, which is in text order.
CREATE OR REPLACE TEMP TABLE analysed AS
SELECT
    row_number() OVER () - 1 AS position,
    position + head_offset AS head,
    relation,
    as_word(form) AS word,
    as_word(lemma) AS lemma_word,
    pos
FROM typed_tokens;

SELECT
    word,
    lemma_word,
    pos
FROM analysed
ORDER BY position
