-- Count the runs of up to five words that have the $shape of a term, in the documents from $first to $last.
-- Reads scope_tokens and term_types. phrases/classified.sql explains the letters.
INSERT INTO runs
WITH ahead AS (
    SELECT
        token.document,
        -- Adding the sentence makes the step from one sentence to the next a gap, as a token that is left out is.
        token.position + token.sentence AS place,
        [token.type_id, lead(token.type_id) OVER w, lead(token.type_id, 2) OVER w, lead(token.type_id, 3) OVER w, lead(token.type_id, 4) OVER w] AS types,
        [types.code, lead(types.code) OVER w, lead(types.code, 2) OVER w, lead(types.code, 3) OVER w, lead(types.code, 4) OVER w] AS codes,
        [place, lead(place) OVER w, lead(place, 2) OVER w, lead(place, 3) OVER w, lead(place, 4) OVER w] AS places,
        concat(types.class, lead(types.class) OVER w, lead(types.class, 2) OVER w, lead(types.class, 3) OVER w, lead(types.class, 4) OVER w) AS classes
    FROM scope_tokens AS token
    INNER JOIN term_types AS types ON token.type_id = types.type_id
    WHERE token.document BETWEEN $first AND $last
    WINDOW w AS (ORDER BY token.position)
    QUALIFY regexp_matches(classes, '^(?:' || $shape || ')')
),

sized AS (
    SELECT
        *,
        unnest([2, 3, 4, 5]) AS size
    FROM ahead
)

SELECT
    hash(codes[:size]) AS key,
    types[:size] AS types,
    document,
    count(*) AS count
FROM sized
WHERE places[size] = place + size - 1 AND regexp_full_match(classes[:size], $shape)
GROUP BY ALL
