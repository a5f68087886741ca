-- `tokens` is the size of the corpus when the space was counted; `is_stale` says that it has changed since.
CREATE OR REPLACE VIEW spaces AS
SELECT
    space,
    info ->> 'kind' AS kind,
    info ->> 'corpus' AS corpus,
    (info ->> 'tokens')::BIGINT AS tokens,
    is_stale,
    (info ->> 'words')::BIGINT AS words,
    (info ->> 'features')::BIGINT AS features,
    coalesce((info ->> 'is_triangle')::BOOLEAN, false) AS is_triangle,
    info -> 'settings' AS settings
FROM stored_spaces;

-- The cells of counted spaces, with their words. A symmetric space stores one triangle, and this shows both.
CREATE OR REPLACE VIEW triples AS
WITH cells AS (
    SELECT * FROM stored_cells
    UNION ALL
    SELECT * REPLACE (column_id AS row_id, row_id AS column_id) FROM stored_cells
    WHERE row_id != column_id AND space IN (
        SELECT spaces.space FROM spaces
        WHERE spaces.is_triangle
    )
)

SELECT
    cells.space,
    words.word,
    features.feature,
    cells.count,
    coalesce(cells.weight, cells.count) AS weight,
    features.relation,
    words.pos AS word_pos,
    features.pos AS feature_pos
FROM cells
INNER JOIN stored_rows AS words ON cells.space = words.space AND cells.row_id = words.row_id
INNER JOIN stored_columns AS features ON cells.space = features.space AND cells.column_id = features.column_id;

-- The rows of dense spaces.
CREATE OR REPLACE VIEW vectors AS
SELECT
    words.space,
    words.word,
    words.pos,
    stored_vectors.vector
FROM stored_vectors
INNER JOIN stored_rows AS words ON stored_vectors.space = words.space AND stored_vectors.row_id = words.row_id;
