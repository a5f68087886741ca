-- Shards hold whole documents, so document frequencies add up too.
INSERT INTO type_counts
SELECT
    type_id,
    count(*) AS frequency
FROM shard_postings
GROUP BY type_id;

INSERT INTO word_counts
SELECT
    word_id,
    count(DISTINCT document) AS document_frequency
FROM shard_postings
GROUP BY word_id;
