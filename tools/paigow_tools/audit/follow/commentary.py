"""Tells a running follower's news as it comes, each piece once."""

import json
from collections.abc import Callable

import click

from paigow_runtime.clock import now_ms
from paigow_tools.audit.follow.metrics import Metrics
from paigow_tools.audit.follow.notices import Notices
from paigow_tools.audit.follow.standing import Standing
from paigow_tools.audit.follow.terminal import show_notice, troubles, verified_so_far
from paigow_tools.output.text import local_time

PROGRESS_MS = 60_000


class Commentary:
    def __init__(self, notices: Notices, standing: Callable[[], Standing], as_json: bool) -> None:
        self.metrics = Metrics()
        self._notices = notices
        self._standing = standing
        self._as_json = as_json
        self._last_notice = self._progress_at_ms = 0
        self._progress = ""
        self._troubles: list[str] = []

    def say(self, text: str) -> None:
        if self._as_json:
            click.echo(json.dumps({"at_ms": now_ms(), "kind": "status", "detail": text}))
        else:
            click.echo(f"{local_time(now_ms())} {text}")

    def update(self) -> None:
        self.metrics.show(standing := self._standing())
        for notice in self._notices.open(after=self._last_notice):
            if self._as_json:
                click.echo(json.dumps(notice._asdict()))
            else:
                show_notice(notice)
            self._last_notice = notice.id
        told, self._troubles = self._troubles, troubles(standing) if standing.origin else []
        for trouble in self._troubles:
            if trouble not in told:
                self.say(trouble)
        if told and not self._troubles:
            self.say("That trouble has passed.")
        progress = verified_so_far(standing)
        if standing.leaves and progress != self._progress and now_ms() >= self._progress_at_ms:
            self.say(progress)
            self._progress, self._progress_at_ms = progress, now_ms() + PROGRESS_MS
