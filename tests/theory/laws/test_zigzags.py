import numpy as np
from scipy.stats import binom

import sim


def test_an_early_lull_is_not_taken_for_the_sample_size():
    """With so small a risk, the first few hundred samples almost never hold an error."""
    result = sim.run("hoeffding", true_risk=1e-4, epsilon=5e-4, m=10, trials=0)
    m = np.arange(1, 30_000)
    above = binom.sf(-(-6 * m // 10_000) - 1, m, 1e-4) > 0.05
    assert result.sample_complexity.set_index("source")["m"]["exact"] == m[above][-1] + 1 > 1600
