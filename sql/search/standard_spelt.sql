-- Each text with its capitals, as search/spelt gives it, but a variant in its standard spelling. Reads typed.
SELECT
    if(
        as_word(text) = folded(text, corpus_folding(chosen_corpus())),
        as_spelt(text),
        with_capitals_of(as_word(text), text)
    ) AS spelling
FROM typed
