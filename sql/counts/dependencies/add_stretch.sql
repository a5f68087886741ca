-- The tokens of one stretch, as `dependency_arcs` takes them. Reads `scope_tokens` and `type_rows`.
CREATE OR REPLACE TEMP TABLE stretch AS
SELECT
    token.position,
    token.position + token.head_offset AS head,
    token.relation,
    type_rows.word,
    type_rows.lemma_word,
    type_rows.pos,
    type_rows.row_id
FROM scope_tokens AS token
INNER JOIN type_rows ON token.type_id = type_rows.type_id
WHERE token.position BETWEEN $first_position AND $last_position;

-- Count its arcs whose two ends have rows.
INSERT INTO arc_counts
SELECT
    heads.row_id AS head,
    arcs.relation,
    dependents.row_id AS dependent,
    count(*) AS count
FROM dependency_arcs('stretch') AS arcs
INNER JOIN stretch AS heads ON arcs.head = heads.position
INNER JOIN stretch AS dependents ON arcs.dependent = dependents.position
WHERE heads.row_id IS NOT NULL AND dependents.row_id IS NOT NULL
GROUP BY ALL
