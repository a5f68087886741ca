from .contents import page_contents as page_contents
from .curves import plot_curves as plot_curves
from .page import page_path as page_path, write_page as write_page
from .pictures import Picture as Picture
from .plots import plot_results as plot_results
from .trend_plot import plot_trends as plot_trends
from .word_senses import sense_shares as sense_shares, sense_state as sense_state
