-- The corpus-wide type and word ids of one new shard's types, in the order of their local ids. Reads shard_ids.
SELECT
    type_id,
    word_id
FROM shard_ids
WHERE shard = $shard
ORDER BY local_id
