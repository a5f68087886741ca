"""From a part of speech as a dictionary prints it, such as `v.t.` or `Substantiv`, to a Universal Dependencies tag."""

import re
from functools import lru_cache

# Each must match a whole word of the label. They cover the major European languages, and Penn's tags.
_NAMES = {
    "PROPN": r"propn|proper|propernoun|name|nprop|propre|eigenname|nnps?",
    "NOUN": r"n[mfn]?s?|nouns?|commonnoun|s[mf]?|sb|su[bs]\w*t(iv[eo]?|if)?|sostantivo|nom|nomen|nombre|сущ\w*",
    "AUX": r"aux\w*|modal",
    "VERB": r"v[tir]?|vb[dgnpz]?|vtr|vintr|verb[eos]?|werkwoord|гл|глаг\w*",
    "ADJ": r"a|adj\w*|agg\w*|jj[rs]?|прил\w*",
    "ADV": r"r|adv\w*|avv\w*|rb[rs]?|bijwoord|нареч\w*",
    "ADP": r"adp\w*|pr[eéä]p\w*|postp\w*|предл\w*",
    "PRON": r"pron\w*|мест\w*",
    "DET": r"det\w*|art|article|artikel",
    "NUM": r"num\w*|числ\w*",
    "CCONJ": r"c?[ck]onj\w*|союз",
    "SCONJ": r"sconj",
    "INTJ": r"intj|interj\w*|межд\w*",
    "PART": r"part|particle|partikel|частица",
}


@lru_cache(maxsize=1024)
def word_class(pos: str | None) -> str | None:
    """The tag that the first known word of `pos` stands for, or None if it has no such word."""
    words = re.findall(r"[^\W\d_]+", (pos or "").lower().replace("nom propre", "propre"))
    return next((tag for word in words for tag, names in _NAMES.items() if re.fullmatch(names, word)), None)
