-- One batch of lines. Accents are left out of the order, so that é does not come after z.
INSERT INTO lines
WITH in_batch AS (
    SELECT * FROM chosen
    WHERE batch = $batch
)

SELECT
    hit,
    "left",
    match,
    "right",
    list_transform(
        CASE $sort
            WHEN 'left' THEN left_words
            WHEN 'right' THEN right_words
            WHEN 'match' THEN match_words || [''] || right_words
        END,
        LAMBDA word: strip_accents(word)
    ) AS sort_words,
    if($is_unique, md5_number([left_words, match_words, right_words]::VARCHAR), NULL) AS digest
FROM lines_around('in_batch', $size)
