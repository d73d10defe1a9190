"""Follows a service: once, up to its latest checkpoint, or for good and through outages."""

import asyncio
import math
import time
from collections.abc import Callable, Collection
from typing import NoReturn

from paigow_api import Refusal
from paigow_tools.audit.follow import examiner, ledger, overdue
from paigow_tools.audit.follow.folder import Folder
from paigow_tools.audit.follow.source import Source
from paigow_tools.audit.follow.tree import Reached, TreeFollower
from paigow_tools.errors import CannotRun
from paigow_tools.output.text import printable
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.login import Login

POLL_SECONDS = 1.0
CHORES_SECONDS = 60.0
SUSPECTS_SECONDS = 600.0
# A service that swings between trees must not keep `--once` from ending.
MAX_TREES_AT_ONCE = 3


def settle_options(folder: Folder, keys: Collection[bytes], copies: bool) -> None:
    with folder.step() as place:
        if copies and not place.copies and place.progress.size:
            raise CannotRun(f"{folder.path} was begun without --copy, so a copy needs a new folder")
        place.copies |= copies
        if keys:
            place.keys, place.keys_were_given = [key.hex() for key in keys], True


class Follower:
    def __init__(self, folder: Folder, staff: Staff, patience_ms: int) -> None:
        self.source = Source(staff)
        self._folder = folder
        self._patience_ms = patience_ms
        self._tree = TreeFollower(folder, self.source)
        self._chores_at = self._suspects_at = self._ledger_at = -math.inf
        self._saved_note = ""

    async def catch_up(self, after_step: Callable[[], object] = lambda: None) -> None:
        """Verifies all up to the latest checkpoint, unless a finding is in the way."""
        await self._pin_keys()
        trees = 0
        while (reached := await self._tree.step()) in (Reached.MIDDLE, Reached.ANOTHER_TREE):
            if (trees := trees + (reached == Reached.ANOTHER_TREE)) > MAX_TREES_AT_ONCE:
                return
            await self._use_what_is_verified()
            after_step()
        if reached != Reached.DEAD_END:
            await self._use_what_is_verified()
            self._save_checkpoint()
            await self._do_chores(is_filled=reached == Reached.END)

    async def _pin_keys(self) -> None:
        if not self._folder.place().keys:
            keys = await self.source.keys()
            with self._folder.step() as place:
                place.keys = [key.hex() for key in keys]

    async def _use_what_is_verified(self) -> None:
        if time.monotonic() >= self._ledger_at:
            try:
                await ledger.compare_posted(self._folder, self.source)
            except Refusal as refusal:
                if not refusal.retryable:
                    raise
                self._ledger_at = time.monotonic() + CHORES_SECONDS
        examiner.examine_ripe(self._folder)

    def _save_checkpoint(self) -> None:
        if (note := self._folder.place().progress.note) != self._saved_note:
            self._folder.save_checkpoint(note)
            self._saved_note = note

    async def _do_chores(self, *, is_filled: bool) -> None:
        if (now := time.monotonic()) < self._chores_at:
            return
        examiner.examine_ripe(self._folder, at_least=1)
        if now >= self._suspects_at:
            examiner.name_suspects(self._folder)
            self._suspects_at = now + SUSPECTS_SECONDS
        if is_filled:
            await overdue.note_heads(self._folder, self.source)
            await overdue.find_overdue(self._folder, self.source, self._patience_ms)
        self._chores_at = now + CHORES_SECONDS


async def follow_for_good(
    follower: Follower,
    login: Callable[[], Login],
    after_step: Callable[[], object],
    say: Callable[[str], object],
) -> NoReturn:
    """After any refusal it asks `login` again, which may have a new token or a new address."""
    trouble = ""
    while True:
        try:
            await follower.catch_up(after_step)
        except Refusal as refusal:
            now = f"{refusal.reason.lower().replace('_', ' ')}: {printable(refusal.message, 500)}"
            try:
                staff = login().connect()
            except CannotRun as problem:
                now = str(problem)
            else:
                await follower.source.staff.channel.close()
                follower.source.staff = staff
            if now != trouble:
                say(f"Cannot follow for now, and will keep trying: {(trouble := now)}")
        else:
            if trouble:
                say("Following again.")
            trouble = ""
        after_step()
        await asyncio.sleep(POLL_SECONDS)
