-- Narrow `hits` to the positions in `drawn`, and number them again.
CREATE OR REPLACE TEMP TABLE hits AS
SELECT hits.* REPLACE (row_number() OVER (ORDER BY hits.hit) - 1 AS hit) FROM hits
SEMI JOIN drawn ON hits.position = drawn.position
ORDER BY hits.position
