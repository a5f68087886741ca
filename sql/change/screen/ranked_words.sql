-- The words that are common enough on both sides. Reads `word_counts` and `word_types`.
WITH totals AS (
    SELECT
        word_id,
        sum(frequency) FILTER (is_focus)::BIGINT AS frequency,
        sum(frequency) FILTER (NOT is_focus)::BIGINT AS reference_frequency,
        sum(documents) FILTER (is_focus)::BIGINT AS focus_documents,
        sum(documents) FILTER (NOT is_focus)::BIGINT AS reference_documents
    FROM word_counts
    GROUP BY word_id
)

SELECT DISTINCT
    totals.*,
    word_types.label AS word
FROM totals
INNER JOIN word_types ON totals.word_id = word_types.word_id
WHERE
    totals.frequency >= $min_count AND totals.reference_frequency >= $min_count
    AND totals.focus_documents >= $min_documents AND totals.reference_documents >= $min_documents
