-- The contexts in each sampling unit of every $batches-th word, so that each batch has words of all frequencies.
-- Reads `contexts`.
SELECT
    word_id,
    passage % 2 = 1 AS is_focus,
    list_sort(flatten(list(row_ids))) AS row_ids,
    min(passage) AS first_passage
FROM contexts
WHERE word_id % $batches = $batch
GROUP BY word_id, is_focus, unit
ORDER BY word_id, first_passage, unit
