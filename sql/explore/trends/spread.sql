-- The hits of each series in each group that has any. Reads `document_hits` and `grouped_sentences`.
-- `scatter` is the sum, over all the documents of the group, of (hits - rate * tokens)².
WITH sizes AS (
    SELECT
        group_id,
        document,
        sum(tokens) AS document_tokens,
        sum(document_tokens) OVER (PARTITION BY group_id) AS group_tokens,
        sum(document_tokens ** 2) OVER (PARTITION BY group_id) AS squared_tokens
    FROM grouped_sentences
    GROUP BY group_id, document
)

SELECT
    found.series_id,
    found.group_id,
    sum(found.hits)::BIGINT AS hits,
    sum(found.hits) / any_value(sizes.group_tokens) AS rate,
    sum(found.hits ** 2) - 2 * rate * sum(found.hits * sizes.document_tokens)
    + rate ** 2 * any_value(sizes.squared_tokens) AS scatter
FROM document_hits AS found
INNER JOIN sizes ON found.group_id = sizes.group_id AND found.document = sizes.document
GROUP BY found.series_id, found.group_id
