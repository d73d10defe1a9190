"""Chooses the checks for each service, and runs them with that service's variables."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import psutil

from paigow_lobby.settings import LobbySettings
from paigow_runtime.settings import PREFIX, SettingsError, StatefulSettings, load_settings
from paigow_table.settings import TableSettings
from paigow_tools.doctor import files, variables
from paigow_tools.doctor.archive import check_archive
from paigow_tools.doctor.chores import check_chores, check_schedules
from paigow_tools.doctor.disk import check_disk
from paigow_tools.doctor.findings import Finding, failed, ok, warning
from paigow_tools.doctor.kafka import check_kafka
from paigow_tools.doctor.peers import check_peers
from paigow_tools.doctor.postgres import check_postgres
from paigow_tools.doctor.sign_in import check_signing_in
from paigow_tools.doctor.tree import check_tree
from paigow_tools.doctor.variables import SETTINGS
from paigow_tools.stack import RunningStack, default_data_dir, running_stack
from paigow_tools.stack.running import KEYS


async def examine(service: str | None, data: Path | None) -> list[Finding]:
    """Runs the checks. A finding that several services share is given once."""
    found = list(variables.check_spelling())
    if not service:
        found += variables.check_stakes()
    if service:
        found += await _examine_service(service)
    elif stack := running_stack(data):
        found += await _examine_stack(stack)
    else:
        found += await _examine_before_start((data or default_data_dir()).expanduser())
    return list(dict.fromkeys(found))


async def _examine_stack(stack: RunningStack) -> list[Finding]:
    found = [ok("stack", f"running at {stack.url}"), check_disk(stack.keys_dir.parent)]
    running = dict(_services_of(stack))
    for service in SETTINGS:
        if service not in running:
            fix = f"Read why in {stack.keys_dir.parent / 'logs'}."
            found.append(failed("stack", f"{service} is not running", fix))
            continue
        environment, folder = running[service]
        with _variables(environment), contextlib.chdir(folder):
            found += [*variables.check_spelling(), *await _examine_service(service)]
    return found


def _services_of(stack: RunningStack) -> Iterator[tuple[str, tuple[dict[str, str], str]]]:
    """Yields each service with its variables and working folder, as the stack started it."""
    for child in psutil.Process(stack.pid).children():
        with contextlib.suppress(psutil.Error):
            *_, verb, service = ("", "", *child.cmdline())
            if verb == "serve" and child.environ().get("PAIGOW_KEYS_DIR") == str(stack.keys_dir):
                yield service, (child.environ(), child.cwd())


async def _examine_before_start(data: Path) -> list[Finding]:
    """Checks only what is set, since `paigow up` supplies the rest."""
    given = {name for name in ("keys_dir", "database_url", "kafka_bootstrap") if _is_set(name)}
    found, environment = check_schedules(), dict(os.environ)
    if not given:
        found.append(warning("stack", f"none runs on {data}", "Start one with `paigow up`."))
    if "database_url" not in given:
        found.append(check_disk(data))
    if "keys_dir" not in given and (data / KEYS).exists():
        environment[f"{PREFIX}KEYS_DIR"] = str(data / KEYS)
    with _variables(environment):
        for service in SETTINGS:
            found += await _examine_service(service, only_what_is_set=True)
    return found


async def _examine_service(service: str, *, only_what_is_set: bool = False) -> list[Finding]:
    kind = SETTINGS[service]
    unset = variables.stand_ins(kind) if only_what_is_set else {}
    try:
        with _variables({**os.environ, **{PREFIX + n.upper(): v for n, v in unset.items()}}):
            settings = load_settings(kind)
    except SettingsError as error:
        fix = "docs/configuration.md says what each variable takes."
        return [failed("settings", str(error), fix)]
    found = [ok("settings", "all are valid"), *files.check_tls(settings)]
    if "keys_dir" not in unset:
        found += files.check_keys(settings.keys_dir, service)
    if isinstance(settings, LobbySettings):
        found += files.check_game_file(settings.game_file)
        found += await check_signing_in(settings)
    if isinstance(settings, StatefulSettings):
        if "database_url" not in unset:
            url = settings.database_url.get_secret_value()
            found += (postgres := await check_postgres(url, service, settings.keys_dir))
            is_reached = any(each.check == "schema" for each in postgres)
            if is_reached:
                found += await check_archive(service, settings, asks_replicas=only_what_is_set)
            if isinstance(settings, TableSettings) and is_reached:
                found += await check_tree(settings)
                found += await check_chores(settings)
        if settings.kafka_bootstrap or not only_what_is_set:
            found.append(await check_kafka(settings))
    if not only_what_is_set:
        found += await check_peers(settings)
    return found


def _is_set(setting: str) -> bool:
    return bool(os.environ.get(f"{PREFIX}{setting.upper()}"))


@contextlib.contextmanager
def _variables(environment: Mapping[str, str]) -> Iterator[None]:
    """Swaps the process's variables that settings, asyncpg and the object store read there."""
    ours = (PREFIX, "PG", "AWS_", "GOOGLE_", "AZURE_")

    def use(source: Mapping[str, str]) -> None:
        for name in [name for name in os.environ if name.upper().startswith(ours)]:
            del os.environ[name]
        os.environ.update({n: v for n, v in source.items() if n.upper().startswith(ours)})

    before = dict(os.environ)
    use(environment)
    try:
        yield
    finally:
        use(before)
