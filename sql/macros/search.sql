-- The positions of the tokens of a table of types (word_id, type_id), from the index, which is sorted by word.
CREATE OR REPLACE MACRO positions_of(types) AS TABLE
SELECT postings.position
FROM stored_postings AS postings
SEMI JOIN query_table(types) AS chosen ON postings.word_id = chosen.word_id AND postings.type_id = chosen.type_id;

-- Concordance lines for a table of hits (hit, position, length). Each run of white space is shown as one space.
CREATE OR REPLACE MACRO lines_around(hits, size) AS TABLE
WITH parts AS (
    SELECT
        hit,
        string_agg(form || space_after, '' ORDER BY position) FILTER (distance < 0) AS before,
        string_agg(form || space_after, '' ORDER BY position) FILTER (distance = 0) AS inside,
        arg_max(space_after, position) FILTER (distance = 0) AS gap,
        string_agg(form || space_after, '' ORDER BY position) FILTER (distance > 0) AS after
    FROM tokens_around(hits, size, size)
    GROUP BY hit
)

SELECT
    hit,
    trim(regexp_replace(coalesce(before, ''), '[\pZ\p{Cc}]+', ' ', 'g')) AS "left",
    regexp_replace(inside[:length(inside) - length(gap)], '[\pZ\p{Cc}]+', ' ', 'g') AS "match",
    trim(regexp_replace(concat(gap, after), '[\pZ\p{Cc}]+', ' ', 'g')) AS "right"
FROM parts;
