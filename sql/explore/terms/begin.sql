-- Prepare to count runs of words, and give the ranges of documents to count at a time.
-- A unit's `code` is its hash, so that it is the same in another corpus. Reads scope_types, with `classified`.
CREATE OR REPLACE TEMP TABLE term_types AS
WITH given AS (
    SELECT * REPLACE (if($by_lemma, lemma_word, word) AS lemma_word) FROM scope_types
)

SELECT
    type_id,
    form,
    unit,
    class,
    is_capital,
    hash(unit) AS code,
    sum(frequency) OVER (PARTITION BY unit) AS unit_frequency
FROM classified('given')
QUALIFY class NOT IN ('.', '#') AND unit_frequency >= $min_count;

-- add_runs.sql fills this. `types` is a wording, and `key` is the same for all the wordings of a term.
CREATE OR REPLACE TEMP TABLE runs (key UBIGINT, types INTEGER[], document BIGINT, count INTEGER);

SELECT
    min(document) AS first,
    max(document) AS last
FROM scope_documents
GROUP BY start // $batch_size
