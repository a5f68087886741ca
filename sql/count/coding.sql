-- For each type that is counted: its id, its part, and the first cell of its row within that part.
SELECT
    candidates.type_id,
    parts.id,
    parts.part,
    ((parts.id - parts.first_row) * $features)::INTEGER AS row_start
FROM candidates
INNER JOIN ranked ON candidates.word = ranked.word AND candidates.pos IS NOT DISTINCT FROM ranked.pos
INNER JOIN parts ON ranked.id = parts.id
