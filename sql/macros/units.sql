-- What a window counts: `unit` is word, lemma or lemma-pos.
CREATE OR REPLACE MACRO unit_word(unit, word, lemma_word) AS if(unit = 'word', word, lemma_word);

CREATE OR REPLACE MACRO unit_pos(unit, pos) AS if(unit = 'lemma-pos', pos, NULL);

-- A row or column of a space as one string, such as bank or bank/NOUN.
CREATE OR REPLACE MACRO as_label(word, pos) AS concat_ws('/', word, pos);
