-- Up to $per_sense random occurrences of each sense, from its most confident $confident_share. They are drawn by the
-- hit's number, which is the same wherever the same texts are stored. Reads assigned.
WITH confident AS (
    SELECT * FROM assigned
    QUALIFY percent_rank() OVER (PARTITION BY sense ORDER BY coalesce(confidence, 1) DESC) <= $confident_share
)

SELECT * FROM confident
QUALIFY row_number() OVER (PARTITION BY sense ORDER BY md5(hit::VARCHAR)) <= $per_sense
ORDER BY hit
