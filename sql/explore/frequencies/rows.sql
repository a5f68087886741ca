-- Gries's DP is half the sum, over all documents, of |share of the occurrences - share of the tokens|.
-- That equals 1 - the sum of the smaller of the two, to which a document without the word adds nothing.
WITH spread AS (
    SELECT
        listed.gram,
        listed.frequency,
        listed.documents,
        -- Whole numbers, so that the sum does not depend on its order.
        1 - sum(least(grams.count::HUGEINT * $size, scope_documents.tokens::HUGEINT * listed.frequency))
        / (listed.frequency::HUGEINT * $size) AS dp
    FROM grams
    INNER JOIN listed ON grams.gram = listed.gram
    INNER JOIN scope_documents ON grams.document = scope_documents.document
    GROUP BY listed.gram, listed.frequency, listed.documents
),

names AS MATERIALIZED (
    SELECT DISTINCT
        id,
        label
    FROM units
)

SELECT
    concat_ws(' ', a.label, b.label, c.label, d.label, e.label) AS word,
    spread.frequency,
    1e6 * spread.frequency / $size AS per_million,
    spread.documents,
    spread.dp
FROM spread
INNER JOIN names AS a ON spread.gram['a'] = a.id
LEFT JOIN names AS b ON spread.gram['b'] = b.id
LEFT JOIN names AS c ON spread.gram['c'] = c.id
LEFT JOIN names AS d ON spread.gram['d'] = d.id
LEFT JOIN names AS e ON spread.gram['e'] = e.id
ORDER BY spread.frequency DESC, spread.gram ASC
