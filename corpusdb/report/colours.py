"""The colours of senses and series."""

# The first six are from Okabe and Ito's palette for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b5fc0", "#8c6d31", "#9aa61c", "#5f6b76")
