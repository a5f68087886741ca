"""How an imported dictionary is stored."""

from typing import TypedDict


class DictionaryInfo(TypedDict):
    source: str  # the file that it was read from
    format: str
    languages: list[str]  # of its headwords, as the file names them, from the commonest
    words: int
    senses: int


_EXAMPLE = "STRUCT(text VARCHAR, source VARCHAR, author VARCHAR, title VARCHAR, date VARCHAR, url VARCHAR)"
# A row for each sense. An entry without senses has one row, whose `sense` is NULL.
DICTIONARY_TABLES = {
    "dictionary_senses": dict(
        place="BIGINT",  # the row's place in the whole dictionary
        word="VARCHAR",
        sense="VARCHAR",  # an id that no other sense of the word has
        number="INTEGER",
        parent="VARCHAR",
        pos="VARCHAR",
        word_class="VARCHAR",
        name="VARCHAR",
        definition="VARCHAR",
        labels="VARCHAR[]",
        note="VARCHAR",
        examples=f"{_EXAMPLE}[]",
        synonyms="VARCHAR[]",
        translations="STRUCT(text VARCHAR, language VARCHAR)[]",
        patterns="VARCHAR[]",
        collocates="VARCHAR[]",
        details="MAP(VARCHAR, VARCHAR)",
        entry="VARCHAR",
        language="VARCHAR",
        homograph="VARCHAR",
        main_entry="VARCHAR",
        entry_details="MAP(VARCHAR, VARCHAR)",
    )
}
