import multiprocessing
import os
import sys
from functools import partial

import pytest

from sim.forks import Waiter, side_by_side, usable_cores

pytestmark = pytest.mark.all_cores
forking = pytest.mark.skipif(sys.platform != "linux" or usable_cores() < 2, reason="tasks are done in turn here")


@forking
def test_tasks_are_under_way_in_two_processes_at_once():
    meeting = multiprocessing.get_context("fork").Barrier(2, timeout=60)

    def meet():
        meeting.wait()
        return os.getpid()

    processes = set(side_by_side([meet, meet]))
    assert len(processes) == 2 and os.getpid() in processes


def test_results_keep_their_order_and_an_error_elsewhere_is_raised_here():
    assert side_by_side([partial(pow, 2, n) for n in range(4)]) == [1, 2, 4, 8]
    assert side_by_side([partial(int, n) for n in range(300)]) == list(range(300))
    with pytest.raises(ZeroDivisionError):
        side_by_side([int, partial(divmod, 1, 0)])


@forking
def test_a_waiter_gets_ready_in_its_own_process_and_then_does_its_task(tmp_path):
    assert Waiter(partial(os.chdir, tmp_path)).start(os.getcwd, str)() == str(tmp_path) != os.getcwd()


def test_the_task_of_a_waiter_that_has_died_is_done_here():
    assert Waiter(partial(os._exit, 1)).start(int, os.getpid)() == os.getpid()
