"""The example in the manual of version 0.1, which must go on working as it was written."""

import pandas as pd
from dendra import DendraClassifier

train = pd.read_csv("tests/data/iris_train.csv")
test = pd.read_csv("tests/data/iris_test.csv")
X, y = test.drop(columns="class"), test["class"]

model = DendraClassifier().fit(train.drop(columns="class"), train["class"])
print(model.score(X, y), model.rejected(X).sum())

model.save("iris.json")  # the file that `dendra predict` reads
simulated = DendraClassifier.load("iris.json", device="sim")
assert (simulated.predict(X) == model.predict(X)).all()
