# @package _global_
# python -m sim experiment=growth_function
# python -m sim experiment=growth_function class=origin_halfspaces d=3 m=10
# See: Past the VC dimension every count falls away from 2^m, and discs meet Sauer's bound exactly.
question: How many labelings of m points does each class realise?

defaults:
  - /study: growth_function
  - _self_
