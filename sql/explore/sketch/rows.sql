-- A word sketch's rows: the commonest relations first, each with its words by logDice. Reads `scores`.
SELECT
    relation,
    word,
    pos,
    frequency,
    observed,
    expected,
    log_dice,
    log_likelihood
FROM scores
WHERE observed >= $min_count
QUALIFY
    $per_relation IS NULL
    OR row_number() OVER (PARTITION BY relation ORDER BY log_dice DESC, word ASC, pos ASC) <= $per_relation
ORDER BY relation_size DESC, relation ASC, log_dice DESC, word ASC, pos ASC
