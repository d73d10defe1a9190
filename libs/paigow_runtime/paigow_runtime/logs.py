"""Logs JSON lines on stderr. Fields go in `extra`; encoding keeps users' text on its line."""

import json
import logging
from datetime import UTC, datetime

_BUILT_IN = {*logging.makeLogRecord({}).__dict__, "message", "asctime", "data"}
# These libraries report every retry of an outage that we report once.
_NOISY = ("aiokafka", "faust", "mode")


class JsonLines(logging.Formatter):
    def __init__(self, service: str, instance: str) -> None:
        super().__init__()
        self._origin = {"service": service, "instance": instance}

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            **self._origin,
            "logger": record.name,
            "message": record.getMessage(),
            **{key: value for key, value in record.__dict__.items() if key not in _BUILT_IN},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def is_ours(record: logging.LogRecord) -> bool:
    """Filters out asyncio's reports of the unawaited futures that aiokafka fails in an outage."""
    error = record.exc_info[1] if record.exc_info else None
    return not (record.name == "asyncio" and type(error).__module__.startswith(_NOISY))


def configure_logs(service: str, instance: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(service, instance))
    handler.addFilter(is_ours)
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _NOISY:
        logging.getLogger(name).setLevel(logging.INFO if level == "debug" else logging.CRITICAL)
