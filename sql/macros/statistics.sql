-- For each word near some hits, its 2 x 2 table over all (token, token in its window) pairs of the text.
--   hits:     (position, length)
--   segments: (start, tokens), the stretches of text, which no window leaves
--   types:    (type_id, word, frequency), for all tokens of the segments
-- A token lies in left_size + right_size windows, less those that a segment's edge cuts off. So only the tokens near
-- a hit or an edge are read, and yet the margins are exact and no cell can be negative.
CREATE OR REPLACE MACRO pairs_around(hits, segments, types, left_size, right_size) AS TABLE
WITH stretches AS MATERIALIZED (
    SELECT start, start + tokens AS stop FROM query_table(segments)
    WHERE tokens > 0
),

places AS (
    SELECT unnest(range(greatest(node.position - left_size, stretches.start), node.position)) AS position, 0 AS cut_off
    FROM query_table(hits) AS node
    ASOF INNER JOIN stretches ON node.position >= stretches.start
    UNION ALL
    SELECT unnest(range(node.stop, least(node.stop + right_size, stretches.stop))) AS position, 0 AS cut_off
    FROM (SELECT position + length AS stop FROM query_table(hits)) AS node
    ASOF INNER JOIN stretches ON node.stop > stretches.start
    UNION ALL
    SELECT start + steps.step AS position, right_size - steps.step AS cut_off
    FROM (SELECT start, unnest(range(least(right_size, stop - start))) AS step FROM stretches) AS steps
    UNION ALL
    SELECT stop - 1 - steps.step AS position, left_size - steps.step AS cut_off
    FROM (SELECT stop, unnest(range(least(left_size, stop - start))) AS step FROM stretches) AS steps
),

by_type AS MATERIALIZED (
    SELECT stored_tokens.type_id, count(*) FILTER (places.cut_off = 0) AS observed, sum(places.cut_off) AS cut_off
    FROM stored_tokens
    INNER JOIN places ON stored_tokens.position = places.position
    GROUP BY stored_tokens.type_id
),

by_word AS (
    SELECT
        units.word,
        sum(units.frequency)::BIGINT AS frequency,
        sum(by_type.observed)::BIGINT AS observed,
        coalesce(sum(by_type.cut_off), 0) AS cut_off
    FROM query_table(types) AS units
    LEFT JOIN by_type ON units.type_id = by_type.type_id
    GROUP BY units.word
)

SELECT
    word,
    frequency,
    observed,
    (SELECT sum(by_type.observed) FROM by_type)::BIGINT AS row_total,
    (frequency * (left_size + right_size) - cut_off)::BIGINT AS column_total,
    (
        (SELECT sum(stretches.stop - stretches.start) FROM stretches) * (left_size + right_size)
        - (SELECT sum(by_type.cut_off) FROM by_type)
    )::BIGINT AS total
FROM by_word
WHERE observed > 0;

CREATE OR REPLACE MACRO collocates(target, size := 5, in_corpus := NULL) AS TABLE
WITH target_hits AS MATERIALIZED (SELECT * FROM occurrences(target, in_corpus)),

corpus_documents AS (SELECT * FROM documents WHERE corpus = coalesce(in_corpus, corpus)),

corpus_types AS (SELECT * FROM stored_types WHERE corpus = coalesce(in_corpus, corpus)),

counted AS (SELECT * FROM pairs_around('target_hits', 'corpus_documents', 'corpus_types', size, size))

SELECT * FROM with_measures('counted')
WHERE has_letter(word)
ORDER BY log_dice DESC, word ASC;

-- The cells of a counted space, scored with the margins of the space itself.
CREATE OR REPLACE MACRO associations(space_name) AS TABLE
WITH space_cells AS NOT MATERIALIZED (
    SELECT word, word_pos, relation, feature, feature_pos, count AS observed FROM triples
    WHERE space = space_name
),

row_totals AS (
    SELECT word, word_pos, sum(observed)::BIGINT AS row_total, sum(sum(observed)) OVER ()::BIGINT AS total
    FROM space_cells
    GROUP BY word, word_pos
),

column_totals AS (
    SELECT relation, feature, feature_pos, sum(observed)::BIGINT AS column_total FROM space_cells
    GROUP BY relation, feature, feature_pos
),

counted AS (
    SELECT space_cells.*, row_totals.row_total, column_totals.column_total, row_totals.total
    FROM space_cells
    INNER JOIN row_totals
        ON space_cells.word = row_totals.word AND space_cells.word_pos IS NOT DISTINCT FROM row_totals.word_pos
    INNER JOIN column_totals
        ON
            space_cells.feature = column_totals.feature
            AND space_cells.relation IS NOT DISTINCT FROM column_totals.relation
            AND space_cells.feature_pos IS NOT DISTINCT FROM column_totals.feature_pos
)

SELECT * FROM with_measures('counted');
