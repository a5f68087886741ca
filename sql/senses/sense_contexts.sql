-- The tokens in and around each sampled occurrence, with its sense. Reads sense_sample and near_tokens.
SELECT
    sense_sample.sense,
    near_tokens.*,
    near_tokens.position - sense_sample.start BETWEEN 0 AND sense_sample.tokens - 1 AS is_same_sentence
FROM near_tokens
INNER JOIN sense_sample ON near_tokens.hit = sense_sample.hit
