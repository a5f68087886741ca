-- The positions of the tokens of a table of types (word_id, type_id), from the index, which is sorted by word.
CREATE OR REPLACE MACRO positions_of(types) AS TABLE
SELECT postings.position
FROM stored_postings AS postings
SEMI JOIN query_table(types) AS chosen ON postings.word_id = chosen.word_id AND postings.type_id = chosen.type_id;

-- A table of hits: the tokens of a lemma or, in a corpus that has no such lemma, of a word. By default in every corpus.
CREATE OR REPLACE MACRO occurrences(target, in_corpus := NULL) AS TABLE
WITH alike AS (
    SELECT corpus, word_id, type_id, lemma IS NOT NULL AND lemma_word = as_word(target) AS is_lemma
    FROM stored_types
    WHERE corpus = coalesce(in_corpus, corpus) AND (word = as_word(target) OR lemma_word = as_word(target))
),

target_types AS MATERIALIZED (
    SELECT word_id, type_id FROM alike
    QUALIFY is_lemma = bool_or(is_lemma) OVER (PARTITION BY corpus)
)

SELECT
    row_number() OVER (ORDER BY found.position) - 1 AS hit,
    found.position,
    1 AS length,
    texts.document,
    texts.corpus
FROM positions_of('target_types') AS found
ASOF INNER JOIN (SELECT * FROM documents WHERE tokens > 0) AS texts ON found.position >= texts.start;

-- Concordance lines for a table of hits (hit, position, length). Each run of white space is shown as one space.
-- The lists of words are for sorting: `left_words` starts next to the hit.
CREATE OR REPLACE MACRO lines_around(hits, size) AS TABLE
WITH parts AS (
    SELECT
        hit,
        string_agg(form || space_after, '' ORDER BY position) FILTER (distance < 0) AS leading_text,
        string_agg(form || space_after, '' ORDER BY position) FILTER (distance = 0) AS inside,
        arg_max(space_after, position) FILTER (distance = 0) AS gap,
        string_agg(form || space_after, '' ORDER BY position) FILTER (distance > 0) AS trailing_text,
        list(word ORDER BY position DESC) FILTER (distance < 0) AS left_words,
        list(word ORDER BY position) FILTER (distance = 0) AS match_words,
        list(word ORDER BY position) FILTER (distance > 0) AS right_words
    FROM tokens_around(hits, size, size)
    GROUP BY hit
)

SELECT
    hit,
    trim(regexp_replace(coalesce(leading_text, ''), '[\pZ\p{Cc}]+', ' ', 'g')) AS "left",
    regexp_replace(left(inside, length(inside) - length(gap)), '[\pZ\p{Cc}]+', ' ', 'g') AS "match",
    trim(regexp_replace(concat(gap, trailing_text), '[\pZ\p{Cc}]+', ' ', 'g')) AS "right",
    coalesce(left_words, []) AS left_words,
    match_words,
    coalesce(right_words, []) AS right_words
FROM parts;

CREATE OR REPLACE MACRO concordance(target, size := 6, in_corpus := NULL) AS TABLE
WITH target_hits AS MATERIALIZED (SELECT * FROM occurrences(target, in_corpus))

SELECT lines."left", lines."match", lines."right", target_hits.corpus, target_hits.document, target_hits.position
FROM lines_around('target_hits', size) AS lines
INNER JOIN target_hits ON lines.hit = target_hits.hit
ORDER BY target_hits.position;

-- How often each word stands in the window of each occurrence: the first-order context vectors, with no stop list.
CREATE OR REPLACE MACRO window_counts(target, size := 10, in_corpus := NULL) AS TABLE
WITH target_hits AS MATERIALIZED (SELECT * FROM occurrences(target, in_corpus))

SELECT target_hits.corpus, target_hits.document, target_hits.position, near.word AS feature, count(*) AS count
FROM tokens_around('target_hits', size, size) AS near
INNER JOIN target_hits ON near.hit = target_hits.hit
WHERE near.distance != 0 AND has_letter(near.word)
GROUP BY target_hits.corpus, target_hits.document, target_hits.position, near.word;
