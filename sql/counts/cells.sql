-- The cells of the keys in `sorted_pairs`. set_up.sql defines `counted_pairs`.
SELECT
    row_id,
    column_id,
    count,
    NULL::DOUBLE AS weight
FROM counted_pairs('sorted_pairs', $row_shift, $column_shift, $is_triangle)
