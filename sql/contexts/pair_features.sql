-- Purandare and Pedersen's features: two words at most three places apart in the window of a hit.
-- A bigram keeps their order, and a co-occurrence has them in the order of the alphabet.
-- Reads `context_tokens` and `features`.
WITH words AS (
    SELECT
        token.hit,
        token.position,
        features.id
    FROM context_tokens AS token
    INNER JOIN features
        ON features.feature = if(
            token.word = '',
            $target,
            as_label(unit_word($unit, token.word, token.lemma), unit_pos($unit, token.pos))
        )
    WHERE token.distance BETWEEN -$left AND $right AND (token.in_sentence OR NOT $within_sentence)
)

SELECT
    earlier.hit,
    if($is_ordered, earlier.id, least(earlier.id, later.id)) AS first_word,
    if($is_ordered, later.id, greatest(earlier.id, later.id)) AS second_word,
    count(*)::DOUBLE AS weight
FROM words AS earlier
INNER JOIN words AS later ON earlier.hit = later.hit AND later.position - earlier.position BETWEEN 1 AND 3
GROUP BY ALL
