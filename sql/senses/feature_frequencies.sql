-- How often each feature occurs in the whole corpus, in the order of the features.
WITH totals AS (
    SELECT feature_types.feature, sum(scope_types.frequency) AS frequency
    FROM feature_types
    INNER JOIN scope_types ON feature_types.type_id = scope_types.type_id
    GROUP BY feature_types.feature
)

SELECT coalesce(totals.frequency, 0)::DOUBLE AS frequency, (SELECT sum(totals.frequency) FROM totals)::DOUBLE AS total
FROM context_features
LEFT JOIN totals ON context_features.feature = totals.feature
ORDER BY context_features.id
