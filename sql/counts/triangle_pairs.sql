-- The key of each word pair in a symmetric space: the smaller of its two, in the row of its more frequent word.
-- Reads `side_by_side`: each token of `coded` beside the next, then beside the next but one, and so on.
WITH pairs AS (
    SELECT
        as_row | next_as_column AS forwards,
        next_as_row | as_column AS backwards,
        if($decay = 'none', 0, (next_place - place + $reach)::INTEGER) AS distance_bits
    FROM side_by_side
    WHERE next_place <= last_place
)

-- least() gives the same, and takes twice as long.
SELECT if(forwards < backwards, forwards, backwards) | distance_bits AS key FROM pairs
