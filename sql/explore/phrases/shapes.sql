-- The shapes that a phrase may have, as regular expressions over the letters that classified.sql explains. Their three
-- groups are the words before the gap, the gap, and the words after it. Reads `runs`.
CREATE OR REPLACE TEMP MACRO fitting(shape_name, pattern) AS TABLE
    SELECT
        run,
        shape_name AS shape,
        len(regexp_extract(run, '^' || pattern || '$', 1)) AS gap_start,
        len(regexp_extract(run, '^' || pattern || '$', 2)) AS gap
    FROM (SELECT DISTINCT runs.run FROM runs) AS kinds
    WHERE regexp_full_match(run, pattern);

-- blow it up, put up with
SELECT * FROM fitting('particle', '([VW])(O|[DS][NW]{1,2}|N{1,2}|)([TU]P?)')
UNION ALL  -- kam gestern an
SELECT * FROM fitting('particle', '([VW])([^CU]+)(U)')
UNION ALL  -- look after
SELECT * FROM fitting('preposition', '([VW])()(P)')
UNION ALL  -- on the other hand, in line with
SELECT * FROM fitting('frame', '([PT]?[PT][DS]?R?[NW][NVW]?P?)()()')
UNION ALL  -- death blow, bird's eye view, take place
SELECT * FROM fitting('compound', '([NVW]G?[NVW]{1,2})()()')
UNION ALL  -- come to blows, take part in
SELECT * FROM fitting('idiom', '([NVW]{1,2}(?:[PT]{1,2}[DS]?|[DSC])[NVW]{1,2}P?|[NVW]{2}P)()()')
UNION ALL  -- take it into account
SELECT * FROM fitting('idiom', '([VW])(O|[DS][NW]{1,2}|N{1,2})([PT]{1,2}[DS]?[NW]P?)')
UNION ALL  -- keep a close eye on
SELECT * FROM fitting('idiom', '([VW][DS])([NW])([NW]P?)')
