-- For each label origin and sense: whether it has labels on the hits, elsewhere, and from a source other than a query.
-- Reads working_labels and hits.
SELECT
    origin,
    sense,
    bool_or(NOT starts_with(coalesce(source, ''), 'query ')) AS is_line_by_line,
    bool_or(position IN (SELECT hits.position FROM hits)) AS is_inside,
    bool_or(position NOT IN (SELECT hits.position FROM hits)) AS is_outside
FROM working_labels
GROUP BY origin, sense
