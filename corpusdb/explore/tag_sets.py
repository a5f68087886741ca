"""The common part-of-speech tag sets, each reduced to the word classes that sketch patterns use."""

import re
from collections.abc import Mapping

# Each letter is a word class:
# Noun, Adjective, Verb, auXiliary, adveRb, Preposition, Determiner or number, Conjunction, prOnoun, parTicle.
CLASSES = "NAVXRPDCOT"
# A regular expression for each class, in that order. It must match a whole tag, in any letter case.
TAG_SETS = {
    "Universal Dependencies": "NOUN|PROPN ADJ VERB AUX ADV ADP DET|NUM C?CONJ PRON PA?RT",
    "Penn Treebank": r"NNP?S?|NPS? JJ[RS]? V[BV][DGNPZ]? MD|VH[DGNPZ]? RB[RS]? IN|TO P?DT|CD|PR?P\$ CC PR?P RP",
    "Brown": r"N[NP]S?(-.*)? JJ[RST]?(-.*)? VB[DGNZ]? MD|(BE|HV|DO)\w* RB[RT]?|QL IN AT|DT[IS]?|CD|PP\$ CC PP(S+|O) RP",
    "CLAWS 5": r"(NN\d|NP0)(-.*)? AJ.* VV.* V[BDHM].* AV0.* PR[PF].* AT0|DT0|DPS|CRD|ORD CJC PN[PX] AVP.*",
    "CLAWS 7": r"N[NPD].* J[JK].* VV.* V[BDHM].* R[RGT].* I[IFOW].* AT1?|D[ABD].*|APPGE|M[CD].* CCB? PP[HIXY].* RPK?",
    "STTS": "NN|NE ADJA VV.* V[AM].* ADV|ADJD APPR(ART)? ART|CARD|P(POS|D|I|ID)AT KON PPER|PRF PTKVZ",
    "French TreeTagger": "NOM|NAM ADJ VER(:.*)? AUX(:.*)? ADV PRP(:.*)? DET(:.*)?|NUM KON PRO:PER -",
    "MULTEXT-East or EAGLES": "N[cp].* A[fgpqo].* Vm.* V[acs].* R[gp].* S[pst]?[a-z0]* [DT][adfimps].*|M.+ Cc.* Pp.* -",
    "Prague": r"NN.{13,} A[AG].{13,} V.{14,} - D[bg].{13,} R[RV].{13,} C.{14,}|P[DS].{13,} J\^.{13,} P[PH57].{13,} -",
}
MIN_COVERAGE = 0.4


def word_classes(frequencies: Mapping[str, int]) -> tuple[str, dict[str, str]] | None:
    """The tag set that covers the most tokens, and each tag's class in it. None if no set covers enough."""

    def classes_in(name: str) -> dict[str, str]:
        patterns = list(zip(CLASSES, TAG_SETS[name].split(), strict=True))
        return {tag: kind for tag in frequencies for kind, regex in patterns if re.fullmatch(regex, tag, re.IGNORECASE)}

    def coverage(name: str) -> int:
        return sum(frequencies[tag] for tag in classes_in(name))

    best = max(TAG_SETS, key=coverage)
    return (best, classes_in(best)) if coverage(best) > MIN_COVERAGE * sum(frequencies.values()) else None
