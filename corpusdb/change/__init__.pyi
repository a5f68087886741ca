from .division import divide as divide
from .ranking import rank_vocabulary as rank_vocabulary
from .screening import Vocabulary as Vocabulary
from .targets import TargetChanges as TargetChanges
