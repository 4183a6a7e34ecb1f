# @package _global_
# python -m sim experiment=rectangle_2d
# See: The textbook asks for 176 examples where 72 are enough, and at 176 it allows some 5,000
#   times as many failures as there are.
question: How many examples does the tightest rectangle need, and how many does the textbook ask for?

defaults:
  - /study: simulation
  - /distribution: uniform
  - /target: box
  - /learner: tightest_box
  - _self_

d: 2
epsilon: [0.05, 0.1, 0.2]
statistics:
  risk: {_target_: sim.statistics.risk.Risk}
bounds: [rectangle, rectangle_union, scenario, vc_realizable]
