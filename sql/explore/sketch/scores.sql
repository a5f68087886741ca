-- For each relation and lemma, a 2 x 2 table of the tokens in scope: does the token stand in that relation to a hit,
-- and is it that lemma? Reads `partners` and `scope_types`.
WITH seen AS (
    SELECT
        relation,
        lemma_word,
        pos,
        count(DISTINCT partner) AS observed
    FROM partners
    GROUP BY relation, lemma_word, pos
),

counted AS (
    SELECT
        seen.relation,
        seen.lemma_word AS word,
        seen.pos,
        seen.observed,
        sum(types.frequency)::BIGINT AS frequency,
        sum(seen.observed) OVER (PARTITION BY seen.relation)::BIGINT AS row_total,
        sum(types.frequency)::BIGINT AS column_total,
        $size::BIGINT AS total,
        row_total AS relation_size
    FROM seen
    INNER JOIN scope_types AS types ON seen.lemma_word = types.lemma_word AND seen.pos IS NOT DISTINCT FROM types.pos
    GROUP BY seen.relation, seen.lemma_word, seen.pos, seen.observed
)

SELECT * FROM with_measures('counted')
WHERE has_letter(word)
