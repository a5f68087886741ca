-- An n-gram is the ids of up to five words, and then zeros. add_ngrams.sql fills this table.
CREATE OR REPLACE TEMP TABLE grams (
    gram STRUCT(a INTEGER, b INTEGER, c INTEGER, d INTEGER, e INTEGER), document BIGINT, count INTEGER
);

-- Turn the word ids of each listed n-gram back into text.
CREATE OR REPLACE TEMP MACRO names(listed) AS TABLE
    WITH labels AS MATERIALIZED (
        SELECT DISTINCT
            id,
            label
        FROM units
    )

    SELECT
        listed.gram,
        concat_ws(' ', a.label, b.label, c.label, d.label, e.label) AS word
    FROM query_table(listed) AS listed
    INNER JOIN labels AS a ON listed.gram['a'] = a.id
    LEFT JOIN labels AS b ON listed.gram['b'] = b.id
    LEFT JOIN labels AS c ON listed.gram['c'] = c.id
    LEFT JOIN labels AS d ON listed.gram['d'] = d.id
    LEFT JOIN labels AS e ON listed.gram['e'] = e.id;

-- Runs of whole documents, of about $batch_size tokens, which are sorted one run at a time.
SELECT
    min(document) AS first,
    max(document) AS last
FROM scope_documents
GROUP BY start // $batch_size
