"""What the classifier and the detector share: learning from a few more rows, as a device does."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any, Self

from . import _native, _options
from ._base import Estimator
from ._names import Names
from ._runner import Array, Runner


def can_learn(estimator: Learner) -> bool:
    return estimator.method == "vote" and estimator.luts is None


@dataclass(repr=False, eq=False, kw_only=True)
class Learner(Estimator):
    spare: int | None = None

    _built_spare = None  # the value of `spare` that the model has already taken

    def _fit(self, *table: Any, **options: Any) -> Self:
        super()._fit(*table, **options)
        self._built_spare = self.spare
        return self

    def _learn(self, rows: Array, classes: Names, forgotten: Names = (), room: int = 0) -> Runner:
        """A new runner, whose model has forgotten some classes and then learnt these rows."""
        changed = self.spare if self.spare != self._built_spare else None
        spare = _options.given({"spare": changed}).get("spare", room)
        model, refused = _native.learn(self._runner.model, spare, forgotten, rows, classes)
        if refused:
            note = "%d of %d rows were not learnt, as the guard refuses them"
            logging.getLogger("dendra").warning(note, refused, len(rows))
        return self._runner if refused and refused == len(rows) else Runner(model)

    def _carry_on_with(self, runner: Runner) -> None:
        if runner is not self._runner:
            self.close()  # a board serves one owner at a time
            self._runner, self._built_spare = runner, self.spare
