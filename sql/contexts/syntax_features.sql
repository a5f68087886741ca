-- The head and the dependents of each hit: the relation alone, and with the word. Reads `context_tokens`.
WITH own AS (
    SELECT * FROM context_tokens
    WHERE distance = 0 AND relation IS NOT NULL
),

arcs AS (
    SELECT
        own.hit,
        'head ' || own.relation AS relation,
        other.lemma
    FROM own
    LEFT JOIN context_tokens AS other ON own.hit = other.hit AND own.head = other.position
    UNION ALL
    SELECT
        own.hit,
        'dependent ' || other.relation AS relation,
        other.lemma
    FROM own
    INNER JOIN context_tokens AS other ON own.hit = other.hit AND own.position = other.head
)

SELECT DISTINCT
    hit,
    unnest([relation, concat_ws(' ', relation, lemma)]) AS feature,
    1::FLOAT AS weight
FROM arcs
WHERE relation IS NOT NULL
