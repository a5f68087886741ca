-- The tagger's training examples: labels from people and files, and the more confident half of each cluster.
-- A line that people dispute is no example. Reads working_labels and disputes.
WITH best AS (
    SELECT * FROM working_labels
    WHERE
        (is_trusted OR (origin = 'cluster' AND $with_clusters))
        AND position NOT IN (SELECT disputes.position FROM disputes)
    QUALIFY row_number() OVER (PARTITION BY position ORDER BY label_rank(origin, annotator)) = 1
)

SELECT * FROM best
QUALIFY is_trusted OR percent_rank() OVER (PARTITION BY sense, is_trusted ORDER BY confidence DESC) <= 0.5
ORDER BY position
