"""From counts to intervals, verdicts and sample sizes: pure functions that know no kernel."""
