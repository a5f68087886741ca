-- How often each document has each word. Reads `scope_tokens` and `units`.
CREATE OR REPLACE TEMP TABLE grams AS
SELECT
    units.id AS gram,
    scope_tokens.document,
    count(*)::INTEGER AS count
FROM scope_tokens
INNER JOIN units ON scope_tokens.type_id = units.type_id
GROUP BY units.id, scope_tokens.document;

-- Turn each listed word id back into text.
CREATE OR REPLACE TEMP MACRO names(listed) AS TABLE
    SELECT DISTINCT
        units.id AS gram,
        units.label AS word
    FROM units
    SEMI JOIN query_table(listed) AS listed ON units.id = listed.gram
