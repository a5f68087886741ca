-- The text that an encoder reads for each hit: its `window_tokens`, but in other sentences only those within
-- `outer_reach`. The parts of a pseudoword are masked.
WITH nearby AS (
    SELECT
        hit,
        distance,
        position,
        if(list_has_any($parts::VARCHAR[], [word, lemma_word]), $mask, form) || if(space_after = '', '', ' ') AS text
    FROM window_tokens
    QUALIFY abs(distance) <= $outer_reach OR sentence = min(sentence) FILTER (distance = 0) OVER (PARTITION BY hit)
)

SELECT
    coalesce(string_agg(text, '' ORDER BY position) FILTER (distance < 0), '') AS "left",
    string_agg(text, '' ORDER BY position) FILTER (distance = 0) AS match,
    coalesce(string_agg(text, '' ORDER BY position) FILTER (distance > 0), '') AS "right"
FROM nearby
GROUP BY hit
ORDER BY hit
