-- How often each unit (a word or lemma, by number) stands in the window of a hit. `document` is NULL unless needed.
-- Reads near: a row for each token in the windows of a batch of hits.
INSERT INTO pairs BY NAME
SELECT
    *,
    count(*) AS count
FROM near
GROUP BY ALL;
