-- The line and the cause of the first fault in the ids and parents of a dictionary that was read into the file $rows.
WITH given AS (
    SELECT
        place,
        line,
        word,
        sense,
        parent
    FROM read_parquet($rows)
    WHERE sense IS NOT NULL OR parent IS NOT NULL
),

faults AS (
    SELECT
        min(place, 2)[2] AS place,
        arg_min(line, place, 2)[2] AS line,
        format(
            'two senses of "{}" have the id "{}". Give each an id of its own, or none.', word, sense
        ) AS cause
    FROM given
    WHERE sense IS NOT NULL
    GROUP BY word, sense
    HAVING count(*) > 1
    UNION ALL
    SELECT
        child.place,
        child.line,
        format('the parent "{}" is not the id of an earlier sense of "{}".', child.parent, child.word) AS cause
    FROM given AS child
    ANTI JOIN given AS above ON child.word = above.word AND child.parent = above.sense AND child.place > above.place
    WHERE child.parent IS NOT NULL
)

SELECT
    line,
    cause
FROM faults
ORDER BY place
LIMIT 1;
