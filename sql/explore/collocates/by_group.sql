-- The first collocates of each group, with the rank that each had in the group before. Reads `ranked`, in which `turn`
-- numbers the groups that have hits.
SELECT
    ranked.* EXCLUDE (turn),
    earlier.rank AS previous_rank
FROM ranked
LEFT JOIN ranked AS earlier ON ranked.word = earlier.word AND ranked.turn = earlier.turn + 1
WHERE ranked.rank <= $per_group
ORDER BY ranked.turn, ranked.rank
