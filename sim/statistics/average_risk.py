"""The risk under the average of the m distributions that the sample came from (UML exercise 3.5).

After whole cycles of a drift that is the cycle's average, which `Risk` uses. In between, the first
steps of the cycle have been taken once more than the others, and weigh more.
"""

import numpy as np

from sim.arrays import Floats, Params
from sim.distributions.finite import OnFiniteDomain
from sim.errors import InputError
from sim.hypotheses.table import Table
from sim.kernels.binding import Kernel, jit
from sim.kernels.lanes import Room
from sim.kernels.trial import Trials
from sim.spec import spec
from sim.statistics.base import Context
from sim.statistics.risk import Risk
from sim.theory.assumptions import NEVER_RISES


@spec
class AverageRisk(Risk):
    def kind(self) -> str:
        return "average_risk"

    def guarantees(self, context: Context) -> set[str]:
        return set() if _drifts(context) else {NEVER_RISES}

    def kernel(self, context: Context, room: Room) -> Kernel:
        problem, table = context.problem, context.hypotheses
        distribution = problem.distribution
        exact = _tested_on_average(context) and not context.always_holdout
        if exact and isinstance(table, Table) and isinstance(distribution, OnFiniteDomain):
            by_step = distribution.phases @ table.errors(problem.concept).T
            by_step = problem.noise + (1 - 2 * problem.noise) * by_step
            sums = np.vstack([np.zeros(table.size), by_step.cumsum(axis=0)])
            return Kernel(_average_risk, (sums,))
        if _drifts(context):
            raise InputError(
                "the risk under a drift's average is exact only, and needs a table of hypotheses: "
                "use learner=table_erm and risk=auto, or distribution.drift=0"
            )
        return super().kernel(context, room)


def _tested_on_average(context: Context) -> bool:
    return context.problem.test_distribution == context.problem.distribution.average()


def _drifts(context: Context) -> bool:
    distribution = context.problem.distribution
    return distribution.average() is not distribution and _tested_on_average(context)


@jit
def _average_risk(params: Params, trials: Trials, out: Floats) -> None:
    (sums,) = params
    period = sums.shape[0] - 1
    cycles, steps = divmod(trials.m, period)
    for lane in range(out.shape[0]):
        number = trials.hypothesis[0, lane]
        out[lane] = (cycles * sums[period, number] + sums[steps, number]) / trials.m
