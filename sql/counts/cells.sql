-- Count the word pairs in `sorted_pairs` into matrix cells. set_up.sql defines `counted_pairs`.
SELECT
    row_id,
    column_id,
    count,
    NULL::DOUBLE AS weight
FROM counted_pairs('sorted_pairs', $row_shift, $column_shift, $is_triangle)
