-- How often each unit (a word or lemma, by number) stands in the window of a hit, and in how many windows.
-- Reads near: a row for each token in the windows of a batch of hits. It has `document` only if that is needed.
INSERT INTO pairs BY NAME
SELECT
    * EXCLUDE (is_first),
    count(*) AS count,
    sum(is_first) AS lines
FROM near
GROUP BY ALL;
