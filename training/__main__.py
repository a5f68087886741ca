"""Train the adapters and write them into the package. A run that is killed goes on from its last checkpoint."""

import argparse
import gc
import logging
from pathlib import Path

from corpusdb.encoders.choices import ADAPTER_SUFFIX, ADAPTERS
from training.adapters import RECIPES, Workshop
from training.data import read_material

ROOT = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=ROOT.parent / "shared/data", help="the data sets")
    parser.add_argument("--work", type=Path, default=ROOT / "build/adapters", help="the folder for checkpoints")
    parser.add_argument("--output", type=Path, default=ADAPTERS, help="the folder for the adapters")
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=RECIPES)
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    workshop = Workshop(read_material(options.data), RECIPES["english"], options.work)
    gc.freeze()  # or each collection would walk through all of WordNet
    for name in options.only:
        workshop.write(RECIPES[name], options.output / (name + ADAPTER_SUFFIX))


if __name__ == "__main__":
    main()
