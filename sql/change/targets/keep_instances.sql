-- If the corpus came with labelled instances of $target, keep only those among the `hits`.
CREATE OR REPLACE TEMP TABLE hits AS
WITH given AS (
    SELECT position FROM labels
    WHERE corpus = $corpus AND target = $target AND origin = 'file'
)

SELECT * REPLACE (row_number() OVER (ORDER BY hit) - 1 AS hit) FROM hits
WHERE position IN (SELECT given.position FROM given) OR NOT EXISTS (SELECT * FROM given)
ORDER BY hit
