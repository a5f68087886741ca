SELECT
    gram,
    sum(count)::BIGINT AS frequency,
    count(*) AS documents
FROM grams
GROUP BY gram
HAVING sum(count) >= $min_count
ORDER BY frequency DESC, gram ASC
LIMIT $most
