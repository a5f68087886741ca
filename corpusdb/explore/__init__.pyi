from . import behind, collocates, facets, keywords, phrases, sketch, terms, wordings
from .candidates import choose_words as choose_words
from .collocates import SENSE_NOTE as SENSE_NOTE, STOP_NOTE as STOP_NOTE
from .concordance import Concordance as Concordance
from .frequencies import DP_NOTE as DP_NOTE, FrequencyList as FrequencyList
from .groups import distribution as distribution, list_groups as list_groups
from .lines import passage as passage, quoted as quoted
from .shares import share_bounds as share_bounds
from .sides import open_sides as open_sides
from .sketch import (
    RelationFilter as RelationFilter,
    relation_source as relation_source,
    sketch_difference as sketch_difference,
)
from .trends import rising_and_falling as rising_and_falling, target_trends as target_trends, word_trends as word_trends
from .windows import NearFilter as NearFilter
from .word_counts import WordCounter as WordCounter
