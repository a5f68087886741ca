-- Counts of a target's matches, which add_matches.sql fills in. Here `gram` is the matched text itself.
CREATE OR REPLACE TEMP TABLE grams (gram VARCHAR, document BIGINT, count INTEGER);

CREATE OR REPLACE TEMP MACRO names(listed) AS TABLE
    SELECT
        gram,
        gram AS word
    FROM query_table(listed) AS listed
