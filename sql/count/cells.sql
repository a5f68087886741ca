-- A part's cells as they are stored. In a triangle, a word beside itself was seen once but counts from both tokens.
WITH placed AS (
    SELECT
        $first_row::INTEGER + cell::INTEGER // $features::INTEGER AS row_id,
        cell::INTEGER % $features::INTEGER AS column_id,
        if($is_triangle AND row_id = column_id, 2, 1) AS times,
        *
    FROM summed
)

SELECT row_id, column_id, count * times AS count, weight * times AS weight
FROM placed
ORDER BY cell
