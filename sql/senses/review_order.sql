-- The occurrences to check, least certain first. Outliers come group by group, from the largest, since a group may be
-- a rare sense. An outlier's cluster label has the source "outlier N". Disputed lines come before all others.
-- Reads assigned, working_labels and disputes.
SELECT
    assigned.*,
    disputes.position IS NOT NULL AS is_disputed,
    split_part(outliers.source, ' ', 2)::INTEGER AS outlier_group
FROM assigned
LEFT JOIN disputes ON assigned.position = disputes.position
LEFT JOIN working_labels AS outliers
    ON
        assigned.position = outliers.position AND NOT assigned.is_trusted
        AND outliers.origin = 'cluster' AND starts_with(outliers.source, 'outlier ')
WHERE
    ($with_trusted OR NOT assigned.is_trusted)
    AND ($sense::VARCHAR IS NULL OR assigned.sense = $sense)
    AND (NOT $only_outliers OR outlier_group IS NOT NULL)
    AND (NOT $only_disputed OR is_disputed)
ORDER BY
    if($only_outliers, [-count(*) OVER (PARTITION BY outlier_group), outlier_group], []),
    NOT is_disputed, assigned.is_trusted, assigned.confidence NULLS FIRST, assigned.position
