-- One batch of `hits`: $size rows, from number $first.
SELECT
    position,
    length
FROM hits
WHERE hit >= $first AND hit < $first + $size
ORDER BY hit
