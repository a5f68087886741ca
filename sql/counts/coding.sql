-- Each counted type's row and column number, shifted to its place in a word pair's key. Reads `candidates`, `ranked`.
-- A key is one integer: the row, then the column, then the distance if weights decay. So keys sort as cells do.
-- `key_type` is INTEGER where every key fits it, which is faster, and otherwise BIGINT.
SELECT
    candidates.type_id,
    if(ranked.id < $rows, ranked.id::KEY_TYPE << $row_shift, NULL) AS as_row,
    if(ranked.id < $features, ranked.id::KEY_TYPE << $column_shift, NULL) AS as_column
FROM candidates
INNER JOIN ranked ON candidates.word = ranked.word AND candidates.pos IS NOT DISTINCT FROM ranked.pos
