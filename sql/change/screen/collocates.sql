-- For one batch of words: the collocates that most set each side apart, by G² over the documents that have them.
-- A collocate must also be commoner near the word than near words in general, on its side: without that, the words
-- typical of a period would head every list. Reads `contexts`, `space_rows` and `context_shares`.
WITH batch AS MATERIALIZED (
    SELECT
        word_id,
        passage % 2 = 1 AS is_focus,
        list_distinct(row_ids) AS row_ids
    FROM contexts
    WHERE word_id % $batches = $batch
),

sizes AS (
    SELECT
        word_id,
        coalesce(sum(len(row_ids)) FILTER (is_focus), 0) AS focus_size,
        sum(len(row_ids)) AS total
    FROM batch
    GROUP BY word_id
),

pairs AS (
    SELECT
        word_id,
        row_id,
        count(*) FILTER (is_focus) AS in_focus,
        count(*) AS in_both
    FROM (SELECT word_id, is_focus, unnest(row_ids) AS row_id FROM batch) AS each_pair -- noqa: LT09
    GROUP BY word_id, row_id
    HAVING count(*) > 1
),

scored AS (
    SELECT
        pairs.word_id,
        pairs.row_id,
        pairs.in_focus * sizes.total > pairs.in_both * sizes.focus_size AS is_gained,
        if(is_gained, pairs.in_focus, pairs.in_both - pairs.in_focus) AS observed,
        if(is_gained, sizes.focus_size, sizes.total - sizes.focus_size) AS size,
        log_likelihood(pairs.in_focus, sizes.focus_size::DOUBLE, pairs.in_both, sizes.total::DOUBLE) AS keyness,
        (-keyness, pairs.row_id) AS rank
    FROM pairs
    INNER JOIN sizes ON pairs.word_id = sizes.word_id
)

SELECT
    scored.word_id,
    array_to_string(arg_min(space_rows.word, scored.rank, $most) FILTER (scored.is_gained), ', ') AS gained,
    array_to_string(arg_min(space_rows.word, scored.rank, $most) FILTER (NOT scored.is_gained), ', ') AS lost
FROM scored
INNER JOIN context_shares AS shares ON scored.row_id = shares.row_id AND scored.is_gained = shares.is_focus
INNER JOIN space_rows ON scored.row_id = space_rows.row_id
WHERE
    scored.observed > 1 AND scored.keyness > $min_keyness
    AND scored.observed > $min_attraction * scored.size * shares.share
GROUP BY scored.word_id
