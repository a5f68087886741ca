-- The commonest items. Reads `grams` (gram, document, count).
CREATE OR REPLACE TEMP TABLE listed AS
SELECT
    gram,
    sum(count)::BIGINT AS frequency,
    count(*) AS documents
FROM grams
GROUP BY gram
HAVING sum(count) >= $min_count AND count(*) >= $min_documents
ORDER BY frequency DESC, gram ASC
LIMIT $size;

-- Gries's DP is half the sum, over all documents, of |share of the occurrences - share of the tokens|.
-- That equals 1 - the sum of the smaller of the two, to which a document without the word adds nothing.
-- Reads `scope_documents` and the macro `names`, which spells each listed gram.
WITH spread AS (
    SELECT
        listed.gram,
        listed.frequency,
        listed.documents,
        -- Whole numbers, so that the sum does not depend on its order.
        1 - sum(least(grams.count::HUGEINT * $tokens, scope_documents.tokens::HUGEINT * listed.frequency))
        / (listed.frequency::HUGEINT * $tokens) AS dp
    FROM grams
    INNER JOIN listed ON grams.gram = listed.gram
    INNER JOIN scope_documents ON grams.document = scope_documents.document
    GROUP BY listed.gram, listed.frequency, listed.documents
)

SELECT
    names.word,
    spread.frequency,
    1e6 * spread.frequency / $tokens AS per_million,
    spread.documents,
    spread.dp
FROM spread
INNER JOIN names('listed') AS names ON spread.gram = names.gram
ORDER BY spread.frequency DESC, spread.gram ASC
