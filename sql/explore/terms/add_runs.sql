-- Count the runs of up to five words that have the $shape of a term, in the documents from $first to $last.
-- Reads scope_tokens and term_types. phrases/classified.sql explains the letters.
INSERT INTO runs
WITH placed AS (
    SELECT
        token.document,
        -- Adding the sentence makes the step from one sentence to the next a gap, as a token that is left out is.
        token.position + token.sentence AS place,
        token.type_id AS id,
        known.code,
        known.class
    FROM scope_tokens AS token
    INNER JOIN term_types AS known ON token.type_id = known.type_id
    WHERE token.document BETWEEN $first AND $last
),

ahead AS (
    SELECT
        document,
        place,
        [id, lead(id) OVER w, lead(id, 2) OVER w, lead(id, 3) OVER w, lead(id, 4) OVER w] AS types,
        [code, lead(code) OVER w, lead(code, 2) OVER w, lead(code, 3) OVER w, lead(code, 4) OVER w] AS codes,
        [place, lead(place) OVER w, lead(place, 2) OVER w, lead(place, 3) OVER w, lead(place, 4) OVER w] AS places,
        concat(
            class, lead(class) OVER w, lead(class, 2) OVER w, lead(class, 3) OVER w, lead(class, 4) OVER w
        ) AS classes
    FROM placed
    WINDOW w AS (ORDER BY place)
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
