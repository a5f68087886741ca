-- The matches that lie wholly in the scope and in one document (or sentence), less those inside an earlier one.
WITH covered AS MATERIALIZED (
    SELECT matches.position, matches.length, documents.document
    FROM matches
    ASOF INNER JOIN (SELECT * FROM documents WHERE tokens > 0) AS documents ON matches.position >= documents.start
    WHERE matches.position + matches.length <= documents.start + documents.tokens
),

candidates AS (
    SELECT sentence, start, tokens FROM scope_sentences
    WHERE tokens > 0 AND document IN (SELECT covered.document FROM covered)
),

located AS (
    SELECT places.position, places.length, places.document, min(candidates.sentence) AS sentence
    FROM (SELECT *, unnest(range(position, position + length)) AS place FROM covered) AS places
    ASOF INNER JOIN candidates ON places.place >= candidates.start
    WHERE places.place < candidates.start + candidates.tokens
    GROUP BY places.position, places.length, places.document
    HAVING count(*) = places.length AND (NOT $within_sentence OR min(candidates.sentence) = max(candidates.sentence))
),

outermost AS (
    SELECT * FROM located
    QUALIFY position + length > coalesce(
        max(position + length) OVER (ORDER BY position ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0
    )
)

SELECT row_number() OVER (ORDER BY position) - 1 AS hit, position, length::INTEGER AS length, document, sentence
FROM outermost
ORDER BY position
