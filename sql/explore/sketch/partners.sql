-- The tokens that stand in a relation to a hit. An arc inside a hit of several tokens does not count.
-- Reads `hits`, `arcs` (head, dependent, relation) and `nearby`.
WITH inside AS (
    SELECT
        hit,
        position AS start,
        position + length AS stop,
        unnest(range(position, position + length)) AS position
    FROM hits
),

-- Each arc, as seen from its head and from its dependent.
directed AS (
    SELECT
        unnest([head, dependent]) AS position,
        unnest([dependent, head]) AS partner,
        unnest([relation, relation || '^-1']) AS relation
    FROM arcs
)

SELECT
    inside.hit,
    directed.relation,
    directed.partner,
    nearby.lemma_word,
    nearby.pos
FROM directed
INNER JOIN inside ON directed.position = inside.position
INNER JOIN nearby ON directed.partner = nearby.position
WHERE directed.partner NOT BETWEEN inside.start AND inside.stop - 1
