-- The keys of each word pair in both directions, for an asymmetric window or a space that is not square.
-- Reads `side_by_side`: each token of `coded` beside the next, then beside the next but one, and so on.
SELECT as_row | next_as_column | if($decay = 'none', 0, (next_place - place + $reach)::INTEGER) AS key
FROM side_by_side
WHERE next_place - place <= $right AND as_row IS NOT NULL AND next_as_column IS NOT NULL
UNION ALL
SELECT next_as_row | as_column | if($decay = 'none', 0, (place - next_place + $reach)::INTEGER) AS key
FROM side_by_side
WHERE next_place - place <= $left AND next_as_row IS NOT NULL AND as_column IS NOT NULL
