-- A lopsided window or a rectangular space: each pair seen from its first token, and from its second.
SELECT part, row_start + next_id AS cell, (next_place - place)::SMALLINT AS distance
FROM nearby($skip, $right)
WHERE id < $rows AND next_id < $features AND next_place - place <= $right
UNION ALL
SELECT next_part AS part, next_row_start + id AS cell, (place - next_place)::SMALLINT AS distance
FROM nearby($skip, $left)
WHERE next_id < $rows AND id < $features AND next_place - place <= $left
