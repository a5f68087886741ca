CREATE OR REPLACE TEMP TABLE lines (
    hit BIGINT, "left" VARCHAR, match VARCHAR, "right" VARCHAR, sort_words VARCHAR[], digest UHUGEINT
)
