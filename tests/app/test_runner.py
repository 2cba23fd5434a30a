import itertools
import threading
import time

from pages.ui.runner import Job


def test_a_job_runs_while_watched_stops_when_left_and_starts_again():
    reached, may_go_on = threading.Event(), threading.Event()

    def count(limit):
        for number in itertools.islice(itertools.count(1), limit):
            if number == 3:
                reached.set()
                may_go_on.wait()
            yield number / limit, number

    job = Job(count, 10)
    job.watch("viewer")
    assert reached.wait(30)
    job.leave("viewer")
    may_go_on.set()
    time.sleep(0.3)
    assert job.result in (2, 3)
    job.watch("another")
    assert job.finished.wait(30)
    assert (job.progress, job.result) == (1, 10)


def test_a_failure_reaches_the_viewer():
    job = Job(lambda divisor: ((1, 1 / divisor) for _ in range(1)), 0)
    job.watch("viewer")
    assert job.finished.wait(30)
    assert isinstance(job.error, ZeroDivisionError)
