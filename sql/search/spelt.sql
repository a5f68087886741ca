-- Each text as a search with --match-case compares it: its word, but with its capitals. Reads typed.
SELECT
    if(
        as_word(text) = folded(text, corpus_folding(chosen_corpus())),
        as_spelt(text),
        with_capitals_of(as_word(text), text)
    ) AS spelling
FROM typed
