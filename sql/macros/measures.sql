-- Measures of a 2 x 2 table, given as one cell (`observed`), its row and column totals, and the grand total.
CREATE OR REPLACE MACRO expected_count(row_total, column_total, total) AS
row_total::DOUBLE * column_total / nullif(total, 0);

-- Pointwise mutual information, in bits. NULL for a pair that never occurs.
CREATE OR REPLACE MACRO pmi(observed, row_total, column_total, total) AS
log2(nullif(observed, 0) / expected_count(row_total, column_total, total));

CREATE OR REPLACE MACRO t_score(observed, row_total, column_total, total) AS
(observed - expected_count(row_total, column_total, total)) / sqrt(nullif(observed, 0));

-- logDice: 14 + log2 of the Dice coefficient, so 14 at most.
CREATE OR REPLACE MACRO log_dice(observed, row_total, column_total) AS
14 + log2(2 * nullif(observed, 0)::DOUBLE / (row_total::DOUBLE + column_total));

-- One cell's share of G². An empty cell adds nothing.
CREATE OR REPLACE MACRO log_likelihood_term(observed, row_total, column_total, total) AS
if(observed = 0, 0, 2 * observed::DOUBLE * ln(observed::DOUBLE * total / row_total / column_total));

-- G² over all four cells. It is high for a pair that is rarer than expected, too.
CREATE OR REPLACE MACRO log_likelihood(observed, row_total, column_total, total) AS
abs(
    log_likelihood_term(observed, row_total, column_total, total)
    + log_likelihood_term(row_total - observed, row_total, total - column_total, total)
    + log_likelihood_term(column_total - observed, total - row_total, column_total, total)
    + log_likelihood_term(total - row_total - column_total + observed, total - row_total, total - column_total, total)
);

-- log2 of the ratio of two relative frequencies. A frequency of 0 counts as 0.5.
CREATE OR REPLACE MACRO log_ratio(frequency, size, reference_frequency, reference_size) AS
log2(
    coalesce(nullif(frequency::DOUBLE, 0), 0.5) / nullif(size, 0)
    * nullif(reference_size, 0) / coalesce(nullif(reference_frequency::DOUBLE, 0), 0.5)
);

-- Add the association measures to a table with observed, row_total, column_total and total, and drop the totals.
CREATE OR REPLACE MACRO with_measures(counts) AS TABLE
    SELECT
        * EXCLUDE (row_total, column_total, total),
        expected_count(row_total, column_total, total) AS expected,
        log_dice(observed, row_total, column_total) AS log_dice,
        log_likelihood(observed, row_total, column_total, total) AS log_likelihood,
        pmi(observed, row_total, column_total, total) AS pmi,
        t_score(observed, row_total, column_total, total) AS t_score
    FROM query_table(counts);
