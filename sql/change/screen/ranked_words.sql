-- Make the table `ranked_words`, of the words that are common enough on both sides, and list them.
-- Reads `word_counts` and `word_types`.
CREATE OR REPLACE TEMP TABLE ranked_words AS
WITH totals AS (
    SELECT
        word_id,
        sum(frequency) FILTER (is_focus)::BIGINT AS focus_frequency,
        sum(frequency) FILTER (NOT is_focus)::BIGINT AS reference_frequency,
        sum(documents) FILTER (is_focus)::BIGINT AS focus_documents,
        sum(documents) FILTER (NOT is_focus)::BIGINT AS reference_documents
    FROM word_counts
    GROUP BY word_id
)

SELECT DISTINCT
    totals.*,
    word_types.label
FROM totals
INNER JOIN word_types ON totals.word_id = word_types.word_id
WHERE
    totals.focus_frequency >= $min_count AND totals.reference_frequency >= $min_count
    AND totals.focus_documents >= $min_documents AND totals.reference_documents >= $min_documents;

SELECT
    word_id,
    label AS word,
    focus_frequency AS frequency,
    reference_frequency
FROM ranked_words
ORDER BY word_id
