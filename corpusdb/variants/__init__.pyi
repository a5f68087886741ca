from .proposals import propose as propose
