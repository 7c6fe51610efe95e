"""Prints pip constraints that hold each dependency to the lowest version that we declare."""

import tomllib
from itertools import chain
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
project = settings["project"]
for requirement in chain(project["dependencies"], *project["optional-dependencies"].values()):
    # A marker may follow, whose own >= has to stay.
    print(requirement.replace(">=", "==", 1))
