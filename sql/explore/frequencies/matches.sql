-- add_matches.sql fills this table. A gram here is the wording itself.
CREATE OR REPLACE TEMP TABLE grams (gram VARCHAR, document BIGINT, count INTEGER);

CREATE OR REPLACE TEMP MACRO names(listed) AS TABLE
    SELECT
        gram,
        gram AS word
    FROM query_table(listed) AS listed
