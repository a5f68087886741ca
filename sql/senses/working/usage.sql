-- How each origin uses each sense, in the whole corpus. Reads working_labels and hits.
SELECT
    origin,
    sense,
    bool_or(NOT starts_with(coalesce(source, ''), 'query ')) AS is_line_by_line,
    bool_or(position IN (SELECT hits.position FROM hits)) AS is_inside,
    bool_or(position NOT IN (SELECT hits.position FROM hits)) AS is_outside
FROM working_labels
GROUP BY origin, sense
