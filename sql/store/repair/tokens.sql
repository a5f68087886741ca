-- The rows of the file $tokens, with positions that count from their sentences' starts in the file $sentences.
CREATE OR REPLACE TEMP TABLE renumbered AS
SELECT
    token.* REPLACE (
        sentence.start + token.position - min(token.position) OVER (PARTITION BY token.sentence) AS position
    )
FROM read_parquet($tokens) AS token
INNER JOIN read_parquet($sentences) AS sentence ON token.sentence = sentence.sentence;

SELECT * FROM renumbered
ORDER BY position;
