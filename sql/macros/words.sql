-- Documents without their metadata, whose names could clash with a macro's parameters.
CREATE OR REPLACE MACRO document_extents() AS TABLE
    SELECT
        corpus,
        document,
        start,
        tokens
    FROM documents;

-- The matches of a target that is not one word of the corpus. corpusdb replaces this macro by its own search.
CREATE OR REPLACE MACRO searched(target, corpus) AS if(
    regexp_full_match(target, '[\pL\pN\pM]+'),
    []::STRUCT(position BIGINT, length INTEGER)[],
    error('Outside corpusdb, a target must be one word of the corpus. Look for phrases and CQL with `corpusdb sql`.')
);

-- A table of the hits of a target, by default in every corpus. A word finds the tokens with that word or lemma.
CREATE OR REPLACE MACRO occurrences(target, in_corpus := NULL) AS TABLE
    WITH target_types AS MATERIALIZED (
        SELECT
            corpus,
            word_id,
            type_id
        FROM stored_types
        WHERE
            corpus = coalesce(in_corpus, corpus) AND NOT contains(target, ' ')
            AND (word = as_word(target, corpus) OR lemma_word = as_word(target, corpus))
    ),

    other_corpora AS MATERIALIZED (
        SELECT DISTINCT corpus FROM document_extents()
        WHERE corpus = coalesce(in_corpus, corpus)
        EXCEPT
        SELECT corpus FROM target_types
    ),

    found AS (
        SELECT
            postings.position,
            1 AS length
        FROM stored_postings AS postings
        -- The index is sorted by word, so `word_id` lets DuckDB skip most of it.
        SEMI JOIN target_types ON postings.word_id = target_types.word_id AND postings.type_id = target_types.type_id
        UNION ALL
        SELECT unnest(searched(target, corpus), recursive := TRUE) FROM other_corpora
    ),

    texts AS (
        SELECT * FROM document_extents()
        WHERE tokens > 0
    )

    SELECT
        row_number() OVER (ORDER BY found.position) - 1 AS hit,
        found.position,
        found.length,
        texts.document,
        texts.corpus
    FROM found
    ASOF INNER JOIN texts ON found.position >= texts.start;

-- Each occurrence of a word, with `size` tokens on each side.
CREATE OR REPLACE MACRO concordance(target, size := 6, in_corpus := NULL) AS TABLE
    WITH target_hits AS MATERIALIZED (SELECT * FROM occurrences(target, in_corpus))

    SELECT
        lines."left",
        lines.match,
        lines."right",
        target_hits.corpus,
        target_hits.document,
        target_hits.position
    FROM lines_around('target_hits', size) AS lines
    INNER JOIN target_hits ON lines.hit = target_hits.hit
    ORDER BY target_hits.position;

-- How often each word stands in the window of each occurrence: the first-order context vectors, with no stop list.
CREATE OR REPLACE MACRO window_counts(target, size := 10, in_corpus := NULL) AS TABLE
    WITH target_hits AS MATERIALIZED (SELECT * FROM occurrences(target, in_corpus))

    SELECT
        target_hits.corpus,
        target_hits.document,
        target_hits.position,
        near.word AS feature,
        count(*) AS count
    FROM tokens_around('target_hits', size, size) AS near
    INNER JOIN target_hits ON near.hit = target_hits.hit
    WHERE near.distance != 0 AND has_letter(near.word)
    GROUP BY target_hits.corpus, target_hits.document, target_hits.position, near.word;

-- The words within `size` tokens of a word, scored as by the command `collocates`: each has a 2 x 2 table over all
-- (token, token in its window) pairs. A token lies in 2 * size windows, less those that its document's edge cuts off.
-- So only the tokens near a hit or an edge are read, and yet the margins are exact.
CREATE OR REPLACE MACRO collocates(target, size := 5, in_corpus := NULL, below_chance := FALSE) AS TABLE
    WITH texts AS MATERIALIZED (
        SELECT
            document,
            start,
            start + tokens AS stop
        FROM document_extents()
        WHERE corpus = coalesce(in_corpus, corpus)
    ),

    -- The hits' windows, and then each document's first and last tokens with the number of windows that they lose.
    places AS (
        SELECT
            unnest(
                range(greatest(node.position - size, texts.start), node.position)
                || range(node.position + node.length, least(node.position + node.length + size, texts.stop))
            ) AS position,
            node.position AS line,
            0 AS cut_off
        FROM occurrences(target, in_corpus) AS node
        INNER JOIN texts ON node.document = texts.document
        UNION ALL
        SELECT
            unnest([texts.start + edge.depth, texts.stop - 1 - edge.depth]) AS position,
            NULL AS line,
            size - edge.depth AS cut_off
        FROM texts
        INNER JOIN range(size) AS edge (depth) ON texts.stop - texts.start > edge.depth
    ),

    by_type AS (
        SELECT
            stored_tokens.type_id,
            count(*) FILTER (places.cut_off = 0) AS observed,
            list(places.line) AS lines,
            sum(places.cut_off) AS cut_off
        FROM stored_tokens
        INNER JOIN places ON stored_tokens.position = places.position
        GROUP BY stored_tokens.type_id
    ),

    counted AS (
        SELECT
            types.word,
            sum(types.frequency)::BIGINT AS frequency,
            sum(by_type.observed)::BIGINT AS observed,
            list_unique(flatten(list(by_type.lines)))::BIGINT AS lines,
            sum(types.frequency * 2 * size - coalesce(by_type.cut_off, 0))::BIGINT AS column_total,
            sum(sum(by_type.observed)) OVER ()::BIGINT AS row_total,
            sum(column_total) OVER ()::BIGINT AS total
        FROM stored_types AS types
        LEFT JOIN by_type ON types.type_id = by_type.type_id
        WHERE types.corpus = coalesce(in_corpus, types.corpus)
        GROUP BY types.word
    )

    SELECT
        * EXCLUDE (lines),
        lines
    FROM with_measures('counted')
    WHERE observed > if(below_chance, 0, expected) AND has_letter(word)
    ORDER BY log_dice DESC, word ASC;

-- The cells of a counted space, scored with the margins of the space itself.
CREATE OR REPLACE MACRO associations(space_name) AS TABLE
    WITH space_cells AS NOT MATERIALIZED (
        SELECT
            word,
            word_pos,
            relation,
            feature,
            feature_pos,
            count AS observed
        FROM triples
        WHERE space = space_name
    ),

    row_totals AS (
        SELECT
            word,
            word_pos,
            sum(observed)::BIGINT AS row_total,
            sum(sum(observed)) OVER ()::BIGINT AS total
        FROM space_cells
        GROUP BY word, word_pos
    ),

    column_totals AS (
        SELECT
            relation,
            feature,
            feature_pos,
            sum(observed)::BIGINT AS column_total
        FROM space_cells
        GROUP BY relation, feature, feature_pos
    ),

    counted AS (
        SELECT
            space_cells.*,
            row_totals.row_total,
            column_totals.column_total,
            row_totals.total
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
