"""Converts an export to a folder of tables, in one pass and in bounded memory."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import IO

import pyarrow as pa

from paigow_rules import PayTable
from paigow_tools.audit.tables.columns import Columns, columns_of_entries, columns_of_rounds
from paigow_tools.audit.tables.facts import FactReader, Played, Posted
from paigow_tools.audit.tables.output_folder import output_files
from paigow_tools.audit.tables.schemas import SCHEMAS
from paigow_tools.audit.tables.whole_export import read_whole
from paigow_tools.audit.tables.writers import Writer
from paigow_tools.errors import CannotRun

FACTS_AT_ONCE = 2000


def convert(
    export: Path,
    folder: Path,
    suffix: str,
    open_writer: Callable[[IO[bytes], pa.Schema], Writer],
    progress: Callable[[int], object],
) -> dict[Path, int]:
    """Returns each file with its number of rows."""
    paths = {name: folder / f"{name}.{suffix}" for name in SCHEMAS}
    for path in paths.values():
        if path.is_dir() or path.resolve() == export.resolve():
            what = "a folder" if path.is_dir() else "the export itself"
            raise CannotRun(f"cannot write {path}: it is {what}")
    rows = dict.fromkeys(paths.values(), 0)
    with output_files(folder, paths.values()) as files, ExitStack() as stack:
        writers = {
            name: stack.enter_context(closing(open_writer(files[path], SCHEMAS[name])))
            for name, path in paths.items()
        }
        for name, columns in _parts(read_whole(export, FactReader().take, progress)):
            part = pa.table(columns, schema=SCHEMAS[name])
            writers[name].write(part)
            rows[paths[name]] += len(part)
    return rows


def _parts(facts: Iterator[Played | Posted]) -> Iterator[tuple[str, Columns]]:
    while some := list(islice(facts, FACTS_AT_ONCE)):
        by_pay_table: dict[PayTable, list[Played]] = defaultdict(list)
        for fact in some:
            if isinstance(fact, Played):
                by_pay_table[fact.round.pay_table].append(fact)
        for played in by_pay_table.values():
            yield from columns_of_rounds(played)
        yield "postings", columns_of_entries([fact for fact in some if isinstance(fact, Posted)])
