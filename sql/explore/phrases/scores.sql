-- The phrases from the best, and then the names. `score` is a logistic regression's, from 0 to 100.
-- Reads `features`, and `weights`, which has a row for each shape and feature.
WITH columns_of_evidence AS (
    SELECT
        key,
        shape,
        unnest(features)  -- noqa: AL03
    FROM features
),

evidence AS (
    UNPIVOT columns_of_evidence
    ON COLUMNS(* EXCLUDE (key, shape)) INTO NAME feature VALUE value
),

weighed AS (
    SELECT
        evidence.key,
        round(100 / (1 + exp(-sum(evidence.value * weights.weight))), 1) AS score
    FROM evidence
    INNER JOIN weights ON evidence.shape = weights.shape AND evidence.feature = weights.feature
    GROUP BY evidence.key
)

SELECT
    features.phrase,
    features.frequency,
    weighed.score,
    features.kind,
    features.documents,
    round(100 * features.gapped, 1) AS gapped,
    features.shape
FROM features
INNER JOIN weighed ON features.key = weighed.key
ORDER BY features.kind = 'name', weighed.score DESC, features.frequency DESC, features.key ASC
