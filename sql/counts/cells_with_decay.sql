-- Count the word pairs in `sorted_pairs` into matrix cells, with weights that fall with distance.
SELECT
    row_id,
    column_id,
    sum(count)::BIGINT AS count,
    sum(count * decayed($decay, distance_bits - $reach, if(distance_bits < $reach, $left, $right))) AS weight
FROM counted_pairs('sorted_pairs', $row_shift, $column_shift, $is_triangle)
GROUP BY row_id, column_id
ORDER BY row_id, column_id
