-- The positions of the hits that are part of $phrase, which is a name as it is written, or else any wording of a
-- phrase, in any letter case. Reads `uses` and `hits`.
WITH meant AS (
    SELECT
        key,
        is_name
    FROM uses
    WHERE
        key = $phrase OR (
            NOT is_name
            AND as_word($phrase) IN (
                key,
                as_word(wording),
                as_word(with_first_word(words[1].unit, wording)),
                as_word(with_last_word(words[-1].unit, wording))
            )
        )
    QUALIFY is_name = max(is_name) OVER ()
)

SELECT DISTINCT hits.position FROM uses
SEMI JOIN meant ON uses.key = meant.key
INNER JOIN hits ON uses.hit = hits.hit
ORDER BY hits.position
