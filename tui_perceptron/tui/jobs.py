"""Long work runs in worker threads, which only post messages. Handlers do the rest."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from textual.app import App

from ..base.stop import Stop, StoppedError, ignore
from .messages import JobReported
from .voice import FOR_APP

REPORT_SECONDS = 0.1

Report = Callable[[Any], None]


@dataclass
class Job:
    title: str
    work: Callable[[Stop, Report], Any]
    on_done: Callable[[Any], None] = ignore
    on_progress: Callable[[Any], None] = ignore
    on_stop: Callable[[Any], None] | None = None
    """The handler of Stop. It is given the latest progress, and not called if there was none."""
    on_failure: Callable[[str], None] | None = None
    key_repeats: bool = False
    """Whether its key may be held down, so that a press meanwhile is no mistake."""
    stop: Stop = field(default_factory=Stop)
    latest: Any = None


class Jobs:
    """The running jobs: at most one in the foreground, and any number in the background."""

    def __init__(self, app: App[Any], on_failure: Callable[[str], None]) -> None:
        self.foreground: Job | None = None
        self._app = app
        self._on_failure = on_failure
        self._running: dict[int, Job] = {}
        self._numbers = count()

    @property
    def idle(self) -> bool:
        return not self._running

    def start(self, job: Job, background: bool = False) -> None:
        number = next(self._numbers)
        self._running[number] = job
        if not background:
            self.foreground = job
        self._app.run_worker(partial(self._work, number, job), thread=True, exit_on_error=False)

    def stop_foreground(self) -> Job | None:
        """Stop the foreground job and return it. What its thread still posts is ignored."""
        job, self.foreground = self.foreground, None
        if job:
            self.cancel(job.stop)
        return job

    def cancel(self, stop: Stop) -> None:
        """Stop and forget the job that has this `Stop`."""
        stop.request()
        self._running = {key: each for key, each in self._running.items() if each.stop is not stop}

    def stop_all(self) -> None:
        for job in self._running.values():
            job.stop.request()
        self._running.clear()
        self.foreground = None

    def receive(self, report: JobReported) -> None:
        if (job := self._running.get(report.job)) is None:
            return
        if report.kind == "progress":
            job.on_progress(report.value)
            return
        del self._running[report.job]
        if job is self.foreground:
            self.foreground = None
        handler = job.on_done if report.kind == "done" else job.on_failure or self._on_failure
        handler(report.value)

    def _work(self, number: int, job: Job) -> None:
        due = time.monotonic() + REPORT_SECONDS

        def report(progress: Any) -> None:
            nonlocal due
            job.latest = progress
            if time.monotonic() >= due:
                due = time.monotonic() + REPORT_SECONDS
                self._app.post_message(JobReported(number, "progress", progress))

        try:
            message = JobReported(number, "done", job.work(job.stop, report))
        except StoppedError:
            return
        except Exception as error:
            message = JobReported(number, "failed", FOR_APP.explain(error))
        self._app.post_message(message)
