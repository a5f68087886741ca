-- Each document's tokens in each group. Reads `grouped_sentences`.
CREATE OR REPLACE TEMP TABLE document_sizes AS
SELECT
    group_id,
    document,
    sum(tokens) AS tokens
FROM grouped_sentences
GROUP BY group_id, document;

-- Each series' hits in each group that has any. Reads `document_hits` and `document_sizes`.
-- `scatter` is the sum, over all the documents of the group, of (hits - rate * tokens)².
WITH group_sizes AS (
    SELECT
        group_id,
        sum(tokens) AS tokens,
        sum(tokens ** 2) AS squared_tokens
    FROM document_sizes
    GROUP BY group_id
),

sums AS (
    SELECT
        document_hits.series_id,
        document_hits.group_id,
        sum(document_hits.hits)::BIGINT AS hits,
        sum(document_hits.hits ** 2) AS squared_hits,
        sum(document_hits.hits * document_sizes.tokens) AS products
    FROM document_hits
    INNER JOIN document_sizes
        ON document_hits.group_id = document_sizes.group_id AND document_hits.document = document_sizes.document
    GROUP BY document_hits.series_id, document_hits.group_id
)

SELECT
    sums.series_id,
    sums.group_id,
    sums.hits,
    sums.hits / group_sizes.tokens AS rate,
    sums.squared_hits - 2 * rate * sums.products + rate ** 2 * group_sizes.squared_tokens AS scatter
FROM sums
INNER JOIN group_sizes ON sums.group_id = group_sizes.group_id;
