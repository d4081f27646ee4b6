import os
import sys
from functools import partial

import pytest

from sim.forks import side_by_side, usable_cores


@pytest.mark.skipif(sys.platform != "linux" or usable_cores() < 2, reason="tasks are done in turn here")
def test_the_first_task_is_done_here_and_the_others_elsewhere():
    first, *others = side_by_side([os.getpid] * 3)
    assert first == os.getpid()
    assert len({first, *others}) == 3


def test_results_keep_their_order_and_an_error_elsewhere_is_raised_here():
    assert side_by_side([partial(pow, 2, n) for n in range(4)]) == [1, 2, 4, 8]
    with pytest.raises(ZeroDivisionError):
        side_by_side([int, partial(divmod, 1, 0)])
