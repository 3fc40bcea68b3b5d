import threading

from tally.errors import TallyError
from tally_gui.jobs import Job


def test_only_the_latest_request_is_answered(window, settle):
    job, go_on, ran, answers = Job(window), threading.Event(), [], []
    for number in range(5):
        job.start(lambda number=number: go_on.wait(30) and (ran.append(number) or number), answers.append)
    go_on.set()
    settle()
    assert (ran, answers, job.busy) == ([0, 4], [4], False)


def test_a_fault_is_shown_and_logged_and_the_window_goes_on(window, settle, user, caplog):
    job, answers = Job(window), []
    job.start(lambda: 1 / 0, answers.append)
    settle()
    assert "ZeroDivisionError" in user.errors()[0]
    assert "Traceback" in caplog.text
    job.start(lambda: 1, answers.append)
    settle()
    assert answers == [1]


def test_an_error_of_the_users_is_shown_and_not_logged(window, settle, user, caplog):
    def refuse():
        raise TallyError("<b>no</b>")

    Job(window).start(refuse, print)
    settle()
    assert (user.errors(), caplog.text) == (["<b>no</b>"], "")


def test_closing_the_window_ends_its_work(window, settle):
    def work_for_ever(task):
        while True:
            task.progress(0, 1)

    job = Job(window)
    job.start_task(work_for_ever, print)
    assert window.close() and not job.busy
    settle()
