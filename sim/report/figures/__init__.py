"""One figure in each module. An experiment lists their names under `figures`.

Each has `draw(result, canvas)`, and its docstring is the caption. A figure that has nothing to
show returns without asking the canvas for panels.
"""
