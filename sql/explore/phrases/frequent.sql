-- The uses of the phrases that have $min_count of them in $min_documents documents. A hit counts once for a phrase.
-- Reads `uses` and `hits`.
WITH common AS (
    SELECT key FROM uses
    GROUP BY key
    HAVING count(*) >= $min_count
),

distinct_uses AS (
    SELECT
        uses.*,
        hits.document
    FROM uses
    SEMI JOIN common ON uses.key = common.key
    INNER JOIN hits ON uses.hit = hits.hit
    QUALIFY row_number() OVER (PARTITION BY uses.hit, uses.key ORDER BY uses.gap, uses.first, uses.shape, uses.run) = 1
)

SELECT * FROM distinct_uses
QUALIFY
    count(*) OVER (PARTITION BY key) >= $min_count
    AND count(DISTINCT document) OVER (PARTITION BY key) >= $min_documents
