import pytest


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("conjunction target.literals=11", "only d = 10 variables"),
        ("conjunction target.literals=1 target.mass=0", "not both"),
        ("conjunction learner=finite_erm", "target=negative"),
        ("conjunction distribution=finite", "works on Boolean vectors"),
        ("singleton distribution.weights=[1,-1,2]", "should not be negative"),
        ("singleton distribution.weights=[0,0]", "sum above 0"),
        ("singleton distribution.weights=zip", "uniform, zipf or a list"),
        ("singleton distribution.weights=[1,2] distribution.size=3", "2 weights are given"),
        ("singleton target.point=9", "numbered 0 to 8"),
        ("finite_class hypotheses=1e12", "too large for memory"),
        ("uniform_convergence hypotheses=0", "hypotheses should be 1 or more"),
        ("hoeffding learner=literal_elimination", "counts each hypothesis's errors"),
        ("drifting hypotheses=1e6", "too large for memory"),
        ("drifting distribution.weights=[[1,2],[1]]", "same length"),
        ("drifting learner.table=[[0,1],[1,1]]", "the domain has 100"),
        ("drifting target.points=[100]", "numbered 0 to 99"),
    ],
)
def test_one_line_names_the_cause(words, cause, refused):
    assert cause in refused(*f"experiment={words}".split())
