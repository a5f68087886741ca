-- A dependency space's columns. Reads `features` and `ranked`.
SELECT
    features.column_id,
    ranked.word AS feature,
    features.relation || if(features.is_inverse, '^-1', '') AS relation,
    ranked.pos,
    features.frequency
FROM features
INNER JOIN ranked ON features.seen = ranked.id
ORDER BY features.column_id
