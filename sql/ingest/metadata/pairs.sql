-- The documents that each cell of a sheet names. Reads sheet_cells and named_documents.
-- Where a column repeats a cell, only the first row is listed.
-- `is_ambiguous`: the cell names documents of several files.
-- `evidence`: how much the pair shows that its column is the one that names the documents.

-- Normalise a name: ignore letter case, spaces around it, and the zeros that a spreadsheet drops from 007.
CREATE OR REPLACE TEMP MACRO loosely(name) AS regexp_replace(nfc_normalize(lower(trim(name))), '^0+(\d+)$', '\1');

-- A path and each shorter one that ends it, with and without its extensions: b/a.txt, b/a, a.txt and a.
CREATE OR REPLACE TEMP MACRO path_keys(path) AS flatten([
    [
        regexp_replace(array_to_string(regexp_split_to_array(trim(path), '[/\\]')[start:], '/'), ending, '')
        FOR start IN range(1, len(regexp_split_to_array(path, '[/\\]')) + 1)
    ]
    FOR ending IN ['$^', '(?i)\.(gz|bz2|xz)$', '(?i)\.[a-z][a-z0-9]{1,6}(\.(gz|bz2|xz))?$']
]);

CREATE OR REPLACE TEMP TABLE document_keys AS
WITH files AS (
    SELECT DISTINCT
        source,
        unnest(path_keys(source)) AS key
    FROM (SELECT DISTINCT source FROM named_documents) AS sources
)

SELECT
    named_documents.document_row,
    files.key
FROM named_documents
INNER JOIN files ON named_documents.source = files.source
UNION
SELECT
    document_row,
    unnest([name, id]) AS key
FROM named_documents;

-- Keep a (cell, document) pair unless either has a better match: a longer key in common, or the same letter case.
WITH cells AS (
    SELECT
        sheet_column,
        cell,
        min(sheet_row) AS sheet_row
    FROM sheet_cells
    WHERE length(cell) < 1000
    GROUP BY sheet_column, cell
),

cell_keys AS (
    SELECT
        cell,
        unnest(path_keys(cell)) AS key
    FROM (SELECT DISTINCT cell FROM cells) AS texts
),

scored AS (
    SELECT
        document_keys.document_row,
        cell_keys.cell,
        max(2 * length(loosely(cell_keys.key)) + (cell_keys.key = document_keys.key)::INTEGER) AS score
    FROM cell_keys
    INNER JOIN document_keys ON loosely(cell_keys.key) = loosely(document_keys.key)
    WHERE cell_keys.key != ''
    GROUP BY document_keys.document_row, cell_keys.cell
),

best AS (
    SELECT
        cells.*,
        named_documents.document_row,
        named_documents.source,
        named_documents.is_preferred
    FROM scored
    INNER JOIN cells ON scored.cell = cells.cell
    INNER JOIN named_documents ON scored.document_row = named_documents.document_row
    QUALIFY
        scored.score = max(scored.score) OVER (PARTITION BY cells.sheet_column, scored.document_row)
        AND scored.score = max(scored.score) OVER (PARTITION BY cells.sheet_column, cells.sheet_row)
),

preferred AS (
    SELECT * FROM best
    QUALIFY is_preferred = max(is_preferred) OVER (PARTITION BY sheet_column, sheet_row)
)

SELECT
    sheet_column,
    sheet_row,
    document_row,
    min(source) OVER same_cell != max(source) OVER same_cell AS is_ambiguous,
    -- A bare number may be a row's number or a year, which matches 7.txt or 1990.txt by chance.
    if(regexp_full_match(trim(cell), '[\d.]+'), 1, 3) / count(*) OVER same_cell AS evidence
FROM preferred
WINDOW same_cell AS (PARTITION BY sheet_column, sheet_row)
ORDER BY sheet_column, document_row, sheet_row
