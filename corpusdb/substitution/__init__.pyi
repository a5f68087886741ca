from .choices import (
    ENCODER as ENCODER,
    choose_model as choose_model,
    choose_models as choose_models,
    choose_source as choose_source,
    usable_sources as usable_sources,
)
from .evaluation import evaluate as evaluate, read_task as read_task
from .ranker import Ranker as Ranker
from .substitutes import Ranking as Ranking, substitute_file as substitute_file, substitute_one as substitute_one
