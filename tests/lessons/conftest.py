import matplotlib.pyplot as plt
import pytest
from threadpoolctl import threadpool_limits

from course.model.notebook import role
from course.store.folder import Course
from course.store.masters import load_unit


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Small fits are many times slower when their threads fight over a busy machine."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module")
def lesson(request):
    """The variables that `test_<unit>.py`'s notebook ends with, reference answers included."""
    name = request.path.stem.removeprefix("test_")
    cells = load_unit(Course.around(request.path).source(name)).master["cells"]
    plt.switch_backend("agg")
    scope = {"__name__": "__main__", "display": print}
    for cell in cells:
        if role(cell) in ("setup", "lesson", "solution"):
            exec(cell["source"], scope)
            plt.close("all")
    return scope
