-- The commonest way in which the target itself is written, such as Zug for zug. Reads sense_contexts.
SELECT form FROM sense_contexts
WHERE distance = 0 AND word = $target
GROUP BY form
ORDER BY
    folded(form, corpus_folding(chosen_corpus())) = $target DESC,  -- the standard spelling before its variants
    form = $target AND 10 * count(*) >= sum(count(*)) OVER () DESC, count(*) DESC, form ASC
LIMIT 1
