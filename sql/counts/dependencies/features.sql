-- Each arc fills two cells: the head sees its dependent through the relation, and the dependent sees its head through
-- the inverse relation. Reads `arc_counts`, which has the arcs of every stretch.
CREATE TEMP TABLE cell_counts AS
SELECT
    if(directions.is_inverse, arc_counts.dependent, arc_counts.head) AS row_id,
    arc_counts.relation,
    directions.is_inverse,
    if(directions.is_inverse, arc_counts.head, arc_counts.dependent) AS seen,
    sum(arc_counts.count)::BIGINT AS count
FROM arc_counts
CROSS JOIN (VALUES (false), (true)) AS directions (is_inverse)
GROUP BY ALL;

DROP TABLE arc_counts;

-- The columns: each (relation, word) that is frequent enough, with those of one relation side by side.
CREATE TEMP TABLE features AS
SELECT
    (row_number() OVER (ORDER BY relation, is_inverse, seen) - 1)::INTEGER AS column_id,
    relation,
    is_inverse,
    seen,
    sum(count)::BIGINT AS frequency
FROM cell_counts
GROUP BY relation, is_inverse, seen
HAVING sum(count) >= $min_feature_frequency;

-- The size of the space, and its relations. Reads `ranked`.
SELECT
    (SELECT count(*) FROM ranked) AS words,
    count(*) AS features,
    list(DISTINCT relation) AS relations
FROM features
