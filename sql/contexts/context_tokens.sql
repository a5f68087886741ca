-- Describe `window_tokens`, the tokens around some hits. `head` is the position of a token's syntactic head, and
-- `is_linked` marks the hit's own head and dependents. The words in `hidden` are left out.
-- The parts of a pseudoword lose their words and tags wherever they stand, or they would give the answer away.
WITH arcs AS (
    SELECT
        position,
        head_offset,
        relation
    FROM stored_tokens
    WHERE $is_parsed -- otherwise the whole corpus would be read for nothing
),

nearby AS MATERIALIZED (
    SELECT
        near.*,
        arcs.head_offset,
        arcs.relation,
        list_has_any($parts::VARCHAR[], [near.word, near.lemma_word]) AS is_part
    FROM window_tokens AS near
    LEFT JOIN arcs ON near.position = arcs.position
    WHERE near.distance = 0 OR near.word NOT IN (SELECT as_word(unnest($hidden::VARCHAR[])))
),

centres AS (
    SELECT
        hit,
        min(sentence) AS sentence,
        arg_max(word, position) AS word,
        list(position) AS positions,
        list(position + head_offset) AS heads
    FROM nearby
    WHERE distance = 0
    GROUP BY hit
)

SELECT
    nearby.hit,
    nearby.distance,
    nearby.position,
    nearby.position + nearby.head_offset AS head,
    nearby.relation,
    nearby.sentence = centres.sentence OR nearby.distance = 0 AS in_sentence,
    nearby.is_part OR nearby.word = centres.word OR nearby.distance = 0 AS is_target,
    list_contains(centres.positions, nearby.position + nearby.head_offset)
    OR list_contains(centres.heads, nearby.position) AS is_linked,
    NOT nearby.is_part AND nearby.form != lower(nearby.form) AS is_capitalised,
    if(nearby.is_part, '', nearby.word) AS word,
    if(nearby.is_part, '', coalesce(nearby.lemma_word, nearby.word)) AS lemma,
    if(nearby.is_part, NULL, nearby.pos) AS pos
FROM nearby
INNER JOIN centres ON nearby.hit = centres.hit
