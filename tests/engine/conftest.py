import pytest

from sim.config.building import build_job
from sim.config.composition import Library
from sim.config.keywords import compose_keywords


@pytest.fixture
def case_of():
    def build(experiment="rectangle_2d", **keys):
        config = compose_keywords(Library(), {"experiment": experiment, **keys})
        return build_job(*config).study.prepared[0]

    return build
