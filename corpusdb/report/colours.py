"""The colours of senses and series."""

from collections.abc import Mapping

# The first six are from Okabe and Ito's palette for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b5fc0", "#8c6d31", "#9aa61c", "#5f6b76")


def sense_colours(numbers: Mapping[str, int]) -> dict[str, str]:
    """Each sense's CSS class, from its number, so that naming senses and correcting lines change no colour."""
    return {sense: f"c{(number - 1) % len(PALETTE)}" for sense, number in numbers.items()}
