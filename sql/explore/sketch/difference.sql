-- Two sketches side by side. In `difference`, a pair that never occurs has a logDice of 0, and none has less.
-- Reads `first_scores` and `scores`.
WITH paired AS (
    SELECT
        coalesce(one.relation, other.relation) AS relation,
        coalesce(one.word, other.word) AS word,
        coalesce(one.pos, other.pos) AS pos,
        coalesce(one.frequency, other.frequency) AS frequency,
        coalesce(one.observed, 0) AS observed,
        one.log_dice,
        coalesce(other.observed, 0) AS versus_observed,
        other.log_dice AS versus_log_dice,
        greatest(one.log_dice, 0) - greatest(other.log_dice, 0) AS difference,
        coalesce(max(one.relation_size) OVER by_relation, 0) AS relation_size,
        coalesce(max(other.relation_size) OVER by_relation, 0) AS versus_relation_size
    FROM first_scores AS one
    FULL JOIN scores AS other
        ON one.relation = other.relation AND one.word = other.word AND one.pos IS NOT DISTINCT FROM other.pos
    WINDOW by_relation AS (PARTITION BY coalesce(one.relation, other.relation))
)

SELECT
    relation,
    word,
    pos,
    observed,
    expected_count(relation_size, frequency, $size) AS expected,
    log_dice,
    versus_observed,
    expected_count(versus_relation_size, frequency, $size) AS versus_expected,
    versus_log_dice,
    difference
FROM paired
WHERE observed + versus_observed >= $min_count
QUALIFY
    $per_relation IS NULL
    OR row_number() OVER (PARTITION BY relation, difference > 0 ORDER BY abs(difference) DESC, word ASC, pos ASC)
    <= $per_relation
ORDER BY relation_size + versus_relation_size DESC, relation ASC, difference DESC, word ASC, pos ASC
