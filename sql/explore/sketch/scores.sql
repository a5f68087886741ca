-- For each relation and lemma, a 2 x 2 table of the tokens in scope: does the token stand in that relation to a hit,
-- and is it that lemma? An arc inside a hit of several tokens does not count.
WITH inside AS (
    SELECT
        position AS start,
        position + length AS stop,
        unnest(range(position, position + length)) AS position
    FROM hits
),

arcs AS MATERIALIZED (SELECT * FROM dependency_arcs('parsed')),

directed AS (
    SELECT
        head AS position,
        dependent AS partner,
        relation
    FROM arcs
    UNION ALL
    SELECT
        dependent AS position,
        head AS partner,
        relation || '^-1' AS relation
    FROM arcs
),

observed AS MATERIALIZED (
    SELECT
        directed.relation,
        parsed.lemma_word,
        parsed.pos,
        count(DISTINCT directed.partner) AS observed
    FROM directed
    INNER JOIN inside ON directed.position = inside.position
    INNER JOIN parsed ON directed.partner = parsed.position
    WHERE directed.partner NOT BETWEEN inside.start AND inside.stop - 1
    GROUP BY directed.relation, parsed.lemma_word, parsed.pos
),

lemmas AS (
    SELECT
        lemma_word,
        pos,
        sum(frequency)::BIGINT AS frequency
    FROM scope_types
    WHERE lemma_word IN (SELECT observed.lemma_word FROM observed)
    GROUP BY lemma_word, pos
),

counted AS (
    SELECT
        observed.relation,
        observed.lemma_word AS word,
        observed.pos,
        lemmas.frequency,
        observed.observed,
        sum(observed.observed) OVER (PARTITION BY observed.relation)::BIGINT AS row_total,
        lemmas.frequency AS column_total,
        $size::BIGINT AS total
    FROM observed
    INNER JOIN lemmas ON observed.lemma_word = lemmas.lemma_word AND observed.pos IS NOT DISTINCT FROM lemmas.pos
)

SELECT
    *,
    sum(observed) OVER (PARTITION BY relation) AS relation_size
FROM with_measures('counted')
QUALIFY has_letter(word)
