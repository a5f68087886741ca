-- A symmetric space: each pair once, as a cell in the row of its more frequent word.
SELECT
    if(id < next_id, part, next_part) AS part,
    if(id < next_id, row_start + next_id, next_row_start + id) AS cell,
    (next_place - place)::SMALLINT AS distance
FROM nearby($skip, $reach)
