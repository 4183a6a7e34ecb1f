"""A new learner, at full speed and with rare events: the tightest box, with a margin around it.

python -m experiments.numba_learner
"""

import numpy as np

import sim
from sim.conformance import check
from sim.parts import Boxes, IncrementalLearner, jit, larger, smaller, spec


@spec
class PaddedBox(IncrementalLearner):
    margin: float = 0.01

    def hypotheses(self, problem):
        return Boxes(problem.d)  # Its low corner, then its high one. The risk is then exact.

    def params(self, problem, room):
        return (self.margin,)

    @staticmethod
    @jit
    def reset(params, state):
        d = state.shape[0] // 2
        state[:d], state[d:] = np.inf, -np.inf

    @staticmethod
    @jit
    def update(params, state, x, y):
        """One example for each of many trials: the last axis of every array is the trial."""
        (margin,), (d, lanes) = params, x.shape
        for axis in range(d):
            low, high = state[axis], state[d + axis]
            for lane in range(lanes):
                reach = margin if y[lane] else -np.inf
                low[lane] = smaller(low[lane], x[axis, lane] - reach)
                high[lane] = larger(high[lane], x[axis, lane] + reach)


if __name__ == "__main__":
    print("Checked:", "; ".join(check("rectangle_2d", learner=PaddedBox())))
    result = sim.run("rectangle_2d", learner=PaddedBox(), m=[50, 150], epsilon=0.1, trials=20_000)
    print(result.results[["m", "method", "estimate", "ci_low", "ci_high"]])
