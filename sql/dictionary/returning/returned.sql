-- The rows of a dictionary that was read into the file $rows, each with the one of $targets that it belongs to, if any.
-- A subentry belongs to its main entry's. An editor may have changed an entry's id, so its headword is tried too.
WITH main_entries AS (
    SELECT
        entry,
        min(word) AS word
    FROM read_parquet($rows)
    WHERE main_entry IS NULL
    GROUP BY entry
),

targets AS (SELECT DISTINCT unnest($targets::VARCHAR[]) AS target)

SELECT
    given.*,
    coalesce(by_id.target, by_word.target) AS target
FROM read_parquet($rows) AS given
LEFT JOIN main_entries ON given.main_entry = main_entries.entry
LEFT JOIN targets AS by_id ON coalesce(given.main_entry, given.entry) = by_id.target
LEFT JOIN targets AS by_word ON as_word(coalesce(main_entries.word, given.word), $corpus) = by_word.target;
