-- First-order context vectors: how often each feature stands in the window of each hit.
-- Reads `window_tokens`, `features` and `feature_types`.
SELECT
    nearby.hit AS row_id,
    features.id AS column_id,
    sum(decayed($decay, nearby.distance, if(nearby.distance < 0, $left, $right)))::DOUBLE AS weight
FROM window_tokens AS nearby
INNER JOIN feature_types ON nearby.type_id = feature_types.type_id
INNER JOIN features ON feature_types.feature = features.feature
WHERE nearby.distance != 0
GROUP BY nearby.hit, features.id
