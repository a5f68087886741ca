-- The lines to show, numbered in their order.
SELECT
    hit,
    row_number() OVER (ORDER BY sort_words, hit) AS line
FROM lines
ORDER BY line
LIMIT $most
