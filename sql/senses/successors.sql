-- For each of the $corrected senses, the new cluster that most of its occurrences went to, from the largest overlap.
-- A sense that is not among the $old_clusters must also fill over half of the cluster. Reads assigned and new_clusters.
WITH largest AS (
    SELECT
        assigned.sense,
        new_clusters.cluster,
        count(*) AS shared,
        sum(shared) OVER (PARTITION BY new_clusters.cluster) AS cluster_size
    FROM assigned
    INNER JOIN new_clusters ON assigned.position = new_clusters.position
    GROUP BY assigned.sense, new_clusters.cluster
    QUALIFY row_number() OVER (PARTITION BY assigned.sense ORDER BY shared DESC, new_clusters.cluster ASC) = 1
)

SELECT
    sense,
    cluster
FROM largest
WHERE
    cluster >= 0 -- lines that went to a phrase have -1
    AND list_contains($corrected, sense) AND (list_contains($old_clusters, sense) OR 2 * shared > cluster_size)
ORDER BY shared DESC, sense ASC
