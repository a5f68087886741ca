-- Each sense's distinctive context words: those at least twice as frequent around it as around the other senses.
-- They are ranked by log-likelihood against the corpus, which also works for a word with one sense.
-- Reads sense_contexts and vocabulary.
WITH own_words AS (
    SELECT word FROM sense_contexts
    WHERE distance = 0
    GROUP BY word
    -- A wildcard query matches many words. Only its frequent ones count as the target itself.
    QUALIFY 100 * count(*) >= sum(count(*)) OVER ()
),

counted AS (
    SELECT
        sense,
        word,
        count(DISTINCT position) AS observed
    FROM sense_contexts
    WHERE distance != 0 AND word NOT IN (SELECT own_words.word FROM own_words)
    GROUP BY sense, word
),

margins AS (
    SELECT
        *,
        sum(observed) OVER (PARTITION BY sense) AS sense_total,
        sum(observed) OVER (PARTITION BY word) - observed AS elsewhere,
        sum(observed) OVER () - sense_total AS elsewhere_total
    FROM counted
),

scored AS (
    SELECT
        margins.sense,
        margins.word,
        log_likelihood(margins.observed, margins.sense_total, vocabulary.frequency, $tokens) AS score
    FROM margins
    INNER JOIN vocabulary ON margins.word = vocabulary.word AND vocabulary.corpus = $corpus
    WHERE
        has_letter(margins.word) AND NOT list_contains($stop_words, margins.word)
        AND (margins.observed > 1 OR margins.sense_total < 200) -- words seen once count only for a rare sense
        AND margins.observed * margins.elsewhere_total >= 2 * margins.elsewhere * margins.sense_total
        AND margins.observed * $tokens >= vocabulary.frequency * margins.sense_total
)

SELECT
    *,
    row_number() OVER (PARTITION BY sense ORDER BY score DESC, word ASC) AS place
FROM scored
QUALIFY place <= 50
