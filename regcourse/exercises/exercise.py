"""What an exercise is made of."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

Case = tuple  # the arguments of one call
Mistakes = dict[str, list[Callable]]  # what to tell the learner, and wrong functions that call for it


@dataclass(frozen=True)
class Exercise:
    """A learner passes by matching the solution on every case, and is told of a mistake only by matching that.

    cases:    smallest first, since the first one that fails is shown. Lists become arrays.
    mistakes: where two behave alike, the earlier is named. One that gives NaN on a case says nothing about that case.
    returns:  a name for each value that the function returns.
    terms:    ways to look at one term of the result alone, each under what to say when it is off for no known reason.
              Each takes a function and the arguments of a case.
    """

    solution: Callable
    cases: list[Case]
    mistakes: Mistakes
    returns: tuple[str, ...] = ("result",)
    terms: dict[str, Callable] = field(default_factory=lambda: {"": lambda function, *case: function(*case)})

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)


def fresh(case: Case) -> Case:
    """New arrays for each call, so that no function can spoil a case for the next."""
    arrays = (np.array(value) if isinstance(value, list | np.ndarray) else value for value in case)
    return tuple(a.astype(float) if isinstance(a, np.ndarray) and a.dtype.kind in "bi" else a for a in arrays)


def made_up(seed: int, *shape: int) -> np.ndarray:
    """Numbers from −2 to 2 that are the same every time, and short enough to print."""
    return np.random.default_rng([seed, *shape]).uniform(-2, 2, shape).round(2)
