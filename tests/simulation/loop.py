"""An event loop on virtual time, whose processes can be frozen or killed.

Time moves only when nothing is ready to run, and callbacks run in a fixed order, so a run depends
on nothing but its seed. Every callback belongs to the process in whose context it was scheduled.
"""

import asyncio
import itertools
from collections import deque
from contextvars import Context, ContextVar, copy_context
from heapq import heappop, heappush

_PROCESS = ContextVar("process")


class Process:
    """While it is frozen its callbacks wait. Killing freezes it for good, so no `finally` runs."""

    def __init__(self, loop):
        self.is_alive = self.is_running = True
        self.held = []
        self._loop = loop
        self._context = Context()
        self._context.run(_PROCESS.set, self)
        loop.processes.append(self)

    def start(self, work):
        return self._loop.create_task(work, context=self._context.copy())

    def call_later(self, seconds, callback, *arguments):
        when = self._loop.now + seconds
        return self._loop.call_at(when, callback, *arguments, context=self._context)

    def freeze(self):
        self.is_running = False

    def thaw(self):
        if self.is_alive:
            self.resume()

    def resume(self):
        self.is_running = True
        self._loop.ready.extend(self.held)
        self.held = []

    def kill(self):
        self.is_alive = self.is_running = False


class _Handle:
    __slots__ = ("arguments", "callback", "context")

    def __init__(self, callback, arguments, context):
        self.callback, self.arguments, self.context = callback, arguments, context

    def cancel(self):
        self.callback = self.arguments = None


class VirtualLoop(asyncio.AbstractEventLoop):
    def __init__(self):
        self.now = 1.0
        self.ready = deque()
        self.errors = []
        self.processes = []
        self.outside = Process(self)
        """The process of all that never fails: the network, the store and the players."""
        self._tasks = []
        self._timers = []
        self._order = itertools.count()

    def run(self, main):
        """Runs `main` outside, until it ends or has an error. Returns the errors."""
        earlier = asyncio._get_running_loop()
        asyncio._set_running_loop(self)
        try:
            task = self.outside.start(main)
            while not (task.done() or self.errors):
                if not self.ready:
                    self.now, _, handle = heappop(self._timers)
                    self.ready.append(handle)
                self._run_what_is_ready()
            self._forget_ended_tasks()
            return self.errors[:]
        finally:
            self._end_every_task()
            asyncio._set_running_loop(earlier)

    def _run_what_is_ready(self):
        ready = self.ready
        while ready:
            handle = ready.popleft()
            if handle.callback is None:
                continue
            process = handle.context[_PROCESS]
            if process.is_running:
                handle.context.run(handle.callback, *handle.arguments)
            else:
                process.held.append(handle)

    def _forget_ended_tasks(self):
        """Notes each failure that nobody has awaited, which a real loop would log as an error."""
        is_over = [task.done() and process.is_running for task, process in self._tasks]
        for (task, _), has_ended in zip(self._tasks, is_over, strict=True):
            if has_ended and task._log_traceback:
                self.errors.append(task.exception())
        self._tasks = [each for each, over in zip(self._tasks, is_over, strict=True) if not over]

    def _end_every_task(self):
        """Unwinds the tasks now, or the collector would, in the middle of another run."""
        for process in self.processes:
            process.resume()
        while self._tasks:
            for task, _ in self._tasks:
                task.cancel()
            self._run_what_is_ready()
            self._forget_ended_tasks()

    def time(self):
        return self.now

    def call_soon(self, callback, *arguments, context=None):
        self.ready.append(handle := _Handle(callback, arguments, _or_current(context)))
        return handle

    def call_later(self, delay, callback, *arguments, context=None):
        return self.call_at(self.now + delay, callback, *arguments, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        handle = _Handle(callback, arguments, _or_current(context))
        heappush(self._timers, (max(when, self.now), next(self._order), handle))
        return handle

    def create_future(self):
        return asyncio.Future(loop=self)

    def create_task(self, coro, *, context=None, **options):
        context = _or_current(context)
        task = asyncio.Task(coro, loop=self, context=context, **options)
        self._tasks.append((task, context[_PROCESS]))
        return task

    def get_debug(self):
        return False

    def is_closed(self):
        return False

    def call_exception_handler(self, context):
        """Ignores the futures that a killed process left behind. Tasks are checked at the end."""


def _or_current(context):
    return copy_context() if context is None else context
