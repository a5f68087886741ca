-- Concordance lines for a table of hits (hit, position, length). Each run of white space is shown as one space.
-- The lists of words are for sorting: `left_words` starts next to the hit.
CREATE OR REPLACE MACRO lines_around(hits, size) AS TABLE
    WITH near AS (
        SELECT * FROM tokens_around(hits, size, size)
        UNION ALL BY NAME
        SELECT NULL::VARCHAR AS multiword  -- only some corpora have this column
        WHERE FALSE
    ),

    -- A contraction such as French du is written once, on the first of its tokens. Parts that touch spell themselves.
    pieces AS (
        SELECT
            * REPLACE (
                if(
                    if(multiword = '', lag(space_after, 1, '') OVER (PARTITION BY hit ORDER BY position), space_after)
                    = '', form, coalesce(multiword, form)
                ) AS form,
                if(lead(multiword) OVER (PARTITION BY hit ORDER BY position) = '', '', space_after) AS space_after
            )
        FROM near
    ),

    parts AS (
        SELECT
            hit,
            string_agg(form || space_after, '' ORDER BY position) FILTER (distance < 0) AS leading_text,
            string_agg(form || space_after, '' ORDER BY position) FILTER (distance = 0) AS inside,
            arg_max(space_after, position) FILTER (distance = 0) AS gap,
            string_agg(form || space_after, '' ORDER BY position) FILTER (distance > 0) AS trailing_text,
            list(word ORDER BY position DESC) FILTER (distance < 0) AS left_words,
            list(word ORDER BY position) FILTER (distance = 0) AS match_words,
            list(word ORDER BY position) FILTER (distance > 0) AS right_words
        FROM pieces
        GROUP BY hit
    )

    SELECT
        hit,
        trim(regexp_replace(coalesce(leading_text, ''), '[\pZ\p{Cc}]+', ' ', 'g')) AS "left",
        regexp_replace(left(inside, length(inside) - length(gap)), '[\pZ\p{Cc}]+', ' ', 'g') AS match,
        trim(regexp_replace(concat(gap, trailing_text), '[\pZ\p{Cc}]+', ' ', 'g')) AS "right",
        coalesce(left_words, []) AS left_words,
        match_words,
        coalesce(right_words, []) AS right_words
    FROM parts;
