-- Each document's n-grams. Their words are next to each other in one sentence: an unlisted token leaves a gap.
-- Reads `scope_tokens` and `units`.
INSERT INTO grams
WITH runs AS (
    SELECT
        token.document,
        {
            'a': units.id,
            'b': lead(units.id, 1) OVER in_order,
            'c': if($ngram > 2, lead(units.id, 2) OVER in_order, 0),
            'd': if($ngram > 3, lead(units.id, 3) OVER in_order, 0),
            'e': if($ngram > 4, lead(units.id, 4) OVER in_order, 0)
        } AS gram,
        -- Adding the sentence makes the step from one sentence to the next a gap as well.
        lead(token.position + token.sentence, $ngram - 1) OVER in_order
        = token.position + token.sentence + $ngram - 1 AS is_whole
    FROM scope_tokens AS token
    INNER JOIN units ON token.type_id = units.type_id
    WHERE token.document BETWEEN $first AND $last
    WINDOW in_order AS (ORDER BY token.position)
)

SELECT
    gram,
    document,
    count(*) AS count
FROM runs
WHERE is_whole
GROUP BY gram, document
