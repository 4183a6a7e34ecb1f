# A classifier, perhaps randomised, on the cells of target=chances.
_target_: sim.learners.cell_rule.CellRule
rule: majority  # or matching, random or bayes
