-- Rejoin a form that is hyphenated across a line break, with `hyphen` in place of the break.
CREATE OR REPLACE MACRO unbroken(form, hyphen) AS regexp_replace(form, '[-‐¬\x{ad}] ?\n\s*', hyphen, 'g');

-- A form without the differences that only change how its letters are drawn: wide, joined or bold shapes, the stroke
-- that stretches Arabic words, and invisible joiners and selectors. corpusdb makes `usual_letter` from Unicode's data.
CREATE OR REPLACE MACRO usual_letters(form) AS regexp_replace( -- noqa: PRS
    if(
        regexp_matches(form, '^[Ĳ-ǌ\x{1d400}-\x{1d7ff}]$'),  -- alone, such a letter is a symbol
        form,
        array_to_string(list_transform(string_split(form, ''), lambda letter: usual_letter(letter)), '')  -- noqa: CP01
    ),
    '([\pL\pM])[\x{34f}\x{640}\x{180b}-\x{180d}\x{200d}\x{2060}\x{fe00}-\x{fe0f}\x{e0100}-\x{e01ef}]+', '\1', 'g'
);

-- A form in NFC, with one kind of apostrophe and no soft hyphen. `folding` is the corpus's: `simple` does no more,
-- while `full` and `turkic` also mend line breaks and write ligatures, old letters and HTML's escapes plainly.
-- `unicode` and `unicode-turkic` add `usual_letters`. After either may come a language's own variants of letters, and
-- then the usual ones in the same order. A variant that has none is dropped.
CREATE OR REPLACE MACRO spelt(form, folding) AS translate(nfc_normalize(  -- noqa: LT01
    CASE  -- noqa: PRS
        WHEN folding = 'simple' OR regexp_matches(
            form, '[\n&ſ‐‑Ĳ-ĳĿ-ŀǄ-ǌ\x{34f}\x{364}\x{640}\x{180b}-\x{180d}\x{200d}\x{2060}\x{fb00}-\x{ffdc}'
            || '\x{1d400}-\x{1d7ff}\x{e0100}-\x{e01ef}]'
        ) IS NOT true
            THEN replace(replace(form, '’', ''''), chr(173), '')
        ELSE list_reduce(
            string_split(
                'ﬀ=ff ﬁ=fi ﬂ=fl ﬃ=ffi ﬄ=ffl ﬅ=st ﬆ=st ’='' ſ=s ‐=- ‑=- aͤ=ä oͤ=ö uͤ=ü &lt;=< &gt;=> &quot;=" '
                || '&apos;='' &#39;='' &nbsp;=_ &amp;=& ' || chr(173) || '= ' || chr(65039) || '=',
                ' '
            ),
            lambda text, pair: replace(text, split_part(pair, '=', 1), split_part(pair, '=', 2)),
            unbroken(if(starts_with(folding, 'unicode'), usual_letters(form), form), '')
        )
    END
), split_part(folding, ' ', 2), split_part(folding, ' ', 3));

-- A form normalised by `spelt` and put in lower case. Greek has a final sigma, and in Turkish I is the capital of ı.
CREATE OR REPLACE MACRO folded(form, folding) AS CASE
    WHEN folding = 'simple' THEN nfc_normalize(lower(replace(replace(form, '’', ''''), chr(173), '')))
    ELSE regexp_replace(
        nfc_normalize(lower(replace(spelt(form, folding), 'I', if(contains(folding, 'turkic'), 'ı', 'i')))),
        '(\p{Greek})σ($|[^\p{Greek}''])', '\1ς\2', 'g'
    )
END;

-- Normalise a form to its word, by the rules of `in_corpus`, or else the corpus being searched, or else the first.
-- An accepted variant becomes its standard spelling.
CREATE OR REPLACE MACRO as_word(form, in_corpus := NULL) AS standard_word(
    folded(form, corpus_folding(coalesce(in_corpus, getvariable('chosen_corpus')))),
    coalesce(in_corpus, getvariable('chosen_corpus'))
);

-- A word in the letter case of another spelling: TÜR for THÜR, Tür for Thür, and tür for thür.
CREATE OR REPLACE MACRO with_capitals_of(word, other) AS CASE
    WHEN regexp_matches(other, '^\P{Ll}*\p{Lu}\P{Ll}*\p{Lu}\P{Ll}*$') THEN upper(word)
    WHEN regexp_matches(other, '^\p{Lu}') THEN upper(left(word, 1)) || lower(substr(word, 2))
    ELSE lower(word)
END;

-- Normalise a form by its corpus's `spelt`, which keeps its letter case.
CREATE OR REPLACE MACRO as_spelt(form, in_corpus := NULL) AS
spelt(form, corpus_folding(coalesce(in_corpus, getvariable('chosen_corpus'))));

-- The part of one of ICU's sort keys that compares letters. Accents that make no letter of their own come after it.
CREATE OR REPLACE MACRO letters_in(sort_key) AS regexp_extract(sort_key, '^((?:..)*?)01', 1);

-- Whether a word has a letter. Punctuation and numbers take up places in a window, but are never features.
CREATE OR REPLACE MACRO has_letter(word) AS regexp_matches(word, '\pL');

-- The tokens around each row of a table of hits (hit, position, length), never beyond its document.
-- `distance` is negative on the left, 0 inside the hit and positive on the right.
-- DuckDB skips the row groups that hold no wanted position, so the cost follows the hits, not the corpus.
CREATE OR REPLACE MACRO tokens_around(hits, left_size, right_size, within_sentence := FALSE) AS TABLE
    WITH wanted AS MATERIALIZED (
        SELECT
            hit,
            position AS hit_start,
            position + length - 1 AS hit_end,
            unnest(range(position - left_size, position + length + right_size)) AS position
        FROM query_table(hits)
    ),

    nearby AS MATERIALIZED (
        SELECT
            wanted.hit,
            least(wanted.position - wanted.hit_start, 0) + greatest(wanted.position - wanted.hit_end, 0) AS distance,
            stored_tokens.*
        FROM stored_tokens
        INNER JOIN wanted ON stored_tokens.position = wanted.position
    ),

    centres AS (
        SELECT
            hit,
            min(document) AS document,
            min(sentence) AS first_sentence,
            max(sentence) AS last_sentence
        FROM nearby
        WHERE distance = 0
        GROUP BY hit
    )

    SELECT
        nearby.*,
        types.form,
        types.space_after,
        types.word,
        types.lemma_word,
        types.pos
    FROM nearby
    INNER JOIN centres ON nearby.hit = centres.hit AND nearby.document = centres.document
    INNER JOIN stored_types AS types ON nearby.type_id = types.type_id
    WHERE NOT within_sentence OR nearby.sentence BETWEEN centres.first_sentence AND centres.last_sentence;
