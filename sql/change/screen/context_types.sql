-- Map each word type that can be a context word to its row of the context vectors. A word of the space counts anywhere
-- in the window. The $frames commonest other words (function words and punctuation) count only when adjacent: each
-- has two rows after the space's $height rows, one for standing before the ranked word and one for after it.
-- Reads `candidates`, `scope_types` and `space_rows` (row_id, word), in which a word's commonest row comes first.
SELECT
    candidates.type_id,
    min(space_rows.row_id)::INTEGER AS row_id,
    false AS is_frame
FROM candidates
INNER JOIN space_rows ON candidates.word = as_word(space_rows.word)
GROUP BY candidates.type_id
UNION ALL
SELECT
    unnest(list(type_id)) AS type_id,
    ($height + 2 * (row_number() OVER commonest - 1))::INTEGER AS row_id,
    true AS is_frame
FROM scope_types
WHERE type_id NOT IN (SELECT candidates.type_id FROM candidates)
GROUP BY word
WINDOW commonest AS (ORDER BY sum(frequency) DESC, word ASC)
QUALIFY row_number() OVER commonest <= $frames
