"""The settings of `change`. benchmarks/tune_change.py compares some of them with others on planted changes."""

# The whole vocabulary
WINDOW = 5
FRAME_WORDS = 40  # function words and marks that count when they stand next to the word
FRAME_WEIGHT = 1.0
MAX_DOCUMENTS = 250  # for each word on each side
MIN_OCCURRENCES = 750  # sampled for each word on each side; more if TOTAL_OCCURRENCES allows
TOTAL_OCCURRENCES = 4_000_000
TOLERATED_ERROR = 0.05  # a score with this standard error is halved
CONVINCING_DEVIATE = 4  # and so is one whose p-value is that of this normal deviate
MIN_WORDS_FOR_DRIFT = 10  # with fewer, the shift that all words share is not estimated

# Targets. Where there are two values, the first is for counted vectors and the second for an encoder.
# A target is compared with control words, so VECTORS cannot have parts like `name`, whose columns depend on the word.
VECTORS = ("topic", "encoder:formless")
SAMPLE = (1000, 150)  # occurrences on each side
RESCORING_SAMPLE = 50
CONTROLS = ({"words": 300, "per_side": 4}, {"words": 100, "per_side": 2})
VARIANCE_WEIGHT = 0.25
