from .choices import lasting_name as lasting_name
from .trained import TrainedEncoder as TrainedEncoder
