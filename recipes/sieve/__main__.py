"""Train the default model from a data folder that holds train/ and train-extra/."""

import argparse
import logging
from pathlib import Path

from lncsieve.scoring.catalogue import SHIPPED_FOLDER
from lncsieve.scoring.model_file import save_model
from recipes.corpus import Corpus
from recipes.sieve.build import build

parser = argparse.ArgumentParser(prog="python -m recipes.sieve", description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("-o", "--output", type=Path, default=SHIPPED_FOLDER / "sieve.model")
parser.add_argument("--effort", type=float, default=1.0, help="scales all training")
options = parser.parse_args()
logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
save_model(build(Corpus.read(options.data), options.effort), options.output)
