"""How many rows of a data file does a scikit-learn classifier need?

python -m experiments.scikit_learn_on_a_file
"""

import tempfile
from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

import sim

with tempfile.TemporaryDirectory() as folder:
    # The Wisconsin diagnostic data of Wolberg, Street and Mangasarian, as scikit-learn ships it.
    path = Path(folder) / "breast_cancer.csv"
    load_breast_cancer(as_frame=True).frame.to_csv(path, index=False)

    learner = DecisionTreeClassifier(max_depth=3)
    keys = {"m": [20, 50, 150], "epsilon": 0.12, "trials": 100}
    print(sim.run("dataset", data={"train": path}, learner=learner, **keys))
