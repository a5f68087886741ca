-- Each sense's occurrences in equal slices of the text in scope. `top` is its height when the senses are stacked in
-- the order of $senses. Reads hit_senses and scope_sentences.
WITH offsets AS (
    SELECT
        sentence,
        start,
        sum(tokens) OVER (ORDER BY start, sentence) - tokens AS tokens_before
    FROM scope_sentences
),

counted AS (
    SELECT
        (offsets.tokens_before + hit_senses.position - offsets.start) * $slices // $size AS slice,
        hit_senses.sense,
        count(*) AS instances
    FROM hit_senses
    INNER JOIN offsets ON hit_senses.sentence = offsets.sentence
    GROUP BY ALL
)

SELECT
    slice::INTEGER AS slice,
    sense,
    instances,
    (sum(instances) OVER (PARTITION BY slice ORDER BY list_position($senses, sense)))::BIGINT AS top
FROM counted
ORDER BY slice, top
