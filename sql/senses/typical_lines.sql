-- Candidates for each sense's typical lines: confident ones with many of its distinctive words, best first, and from
-- different documents where possible. Reads assigned, sense_contexts and telling_words.
WITH near AS (
    SELECT DISTINCT
        hit,
        sense,
        word
    FROM sense_contexts
    WHERE abs(distance) <= $size
),

evidence AS (
    SELECT
        near.hit,
        list(near.word) FILTER (has_letter(near.word)) AS words,
        coalesce(sum((1 / sqrt(telling_words.place))::DECIMAL(9, 6)), 0) AS weight
    FROM near
    LEFT JOIN telling_words ON near.sense = telling_words.sense AND near.word = telling_words.word
    GROUP BY near.hit
),

scored AS (
    SELECT
        assigned.*,
        evidence.words,
        evidence.weight * coalesce(assigned.confidence, 1) AS score,
        row_number() OVER (
            PARTITION BY assigned.sense, assigned.document ORDER BY score DESC, assigned.hit ASC
        ) AS place_in_document
    FROM assigned
    INNER JOIN evidence ON assigned.hit = evidence.hit
)

SELECT * FROM scored
QUALIFY row_number() OVER (PARTITION BY sense ORDER BY place_in_document ASC, score DESC, hit ASC) <= $candidates
ORDER BY sense ASC, place_in_document ASC, score DESC, hit ASC
