-- The arcs of all the stretches, summed. Reads `partial_counts`.
CREATE TEMP TABLE arc_counts AS
SELECT
    head,
    relation,
    dependent,
    sum(count)::BIGINT AS count
FROM partial_counts
GROUP BY ALL;

DROP TABLE partial_counts;

-- The columns: each (relation, word) that is frequent enough, with those of one relation side by side.
-- A dependent sees its head through the inverse relation.
CREATE TEMP TABLE features AS
WITH counted AS (
    SELECT
        relation,
        false AS is_inverse,
        dependent AS row_id,
        sum(count)::BIGINT AS frequency
    FROM arc_counts
    GROUP BY ALL
    UNION ALL
    SELECT
        relation,
        true AS is_inverse,
        head AS row_id,
        sum(count)::BIGINT AS frequency
    FROM arc_counts
    GROUP BY ALL
)

SELECT
    (row_number() OVER (ORDER BY relation, is_inverse, row_id) - 1)::INTEGER AS column_id,
    *
FROM counted
WHERE frequency >= $min_feature_frequency;

-- Each arc fills two cells: one in its head's row and one in its dependent's.
CREATE TEMP TABLE cell_counts AS
SELECT
    arc_counts.head AS row_id,
    features.column_id,
    arc_counts.count
FROM arc_counts
INNER JOIN features ON arc_counts.relation = features.relation AND arc_counts.dependent = features.row_id
WHERE NOT features.is_inverse
UNION ALL
SELECT
    arc_counts.dependent AS row_id,
    features.column_id,
    arc_counts.count
FROM arc_counts
INNER JOIN features ON arc_counts.relation = features.relation AND arc_counts.head = features.row_id
WHERE features.is_inverse;

DROP TABLE arc_counts;

-- The size of the space, and its relations. Reads `lexicon`.
SELECT
    (SELECT count(*) FROM lexicon) AS words,
    count(*) AS features,
    list(DISTINCT relation) AS relations
FROM features
