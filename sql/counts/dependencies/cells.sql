-- PPMI = max(0, ln(P(word, feature) / (P(word) P(feature)))), with the margins of the matrix itself.
-- Reads `cell_counts` and `features`.
SELECT
    cell_counts.row_id,
    features.column_id,
    cell_counts.count,
    greatest(0, ln(
        cell_counts.count * (SELECT sum(every.frequency)::DOUBLE FROM features AS every)
        / (sum(cell_counts.count::DOUBLE) OVER (PARTITION BY cell_counts.row_id) * features.frequency)
    )) AS weight
FROM cell_counts
INNER JOIN features
    ON
        cell_counts.relation = features.relation AND cell_counts.is_inverse = features.is_inverse
        AND cell_counts.seen = features.seen
ORDER BY cell_counts.row_id, features.column_id
