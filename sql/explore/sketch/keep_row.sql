-- The partners in $relation that have, if it is given, the lemma $word or LEMMA/TAG. Reads `hits` and `partners`.
CREATE OR REPLACE TEMP TABLE row_partners AS
SELECT DISTINCT
    hits.position,
    hits.length,
    partners.partner
FROM hits
INNER JOIN partners ON hits.hit = partners.hit
WHERE
    partners.relation = lower($relation)
    AND (
        $word IS NULL
        OR as_word($word) IN (partners.lemma_word, as_word(partners.lemma_word || '/' || partners.pos))
    );

-- Keep the `hits` that have one.
CREATE OR REPLACE TEMP TABLE hits AS
SELECT hits.* REPLACE (row_number() OVER (ORDER BY hits.hit) - 1 AS hit) FROM hits
SEMI JOIN row_partners ON hits.position = row_partners.position AND hits.length = row_partners.length
ORDER BY hits.hit;
