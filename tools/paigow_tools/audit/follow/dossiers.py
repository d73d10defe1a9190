"""Keeps the integrity tests' dossiers in the folder, so that memory does not grow with players."""

import json
from collections.abc import Iterator, Mapping

import numpy as np

from paigow_tools.audit.follow.folder import Folder
from paigow_tools.audit.integrity.dossiers import Dossier, Link, Totals
from paigow_tools.audit.integrity.scores import Test


class StoredDossiers(Mapping[str, Dossier]):
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._sql = folder.sql

    def __len__(self) -> int:
        return self._folder.number("SELECT count(*) FROM dossiers")

    def __iter__(self) -> Iterator[str]:
        return (row[0] for row in self._sql.execute("SELECT player_id FROM dossiers"))

    def __getitem__(self, player_id: str) -> Dossier:
        query = "SELECT json FROM dossiers WHERE player_id = ?"
        if (row := self._sql.execute(query, [player_id]).fetchone()) is None:
            raise KeyError(player_id)
        first_ms, last_ms, wealth, totals, links, examples = json.loads(row[0])
        return Dossier(
            first_ms,
            last_ms,
            np.array(wealth),
            Totals(*totals),
            {opponent: Link(*link) for opponent, link in links.items()},
            {(Test(test), whom): tuple(map(tuple, each)) for test, whom, each in examples},
        )

    def save(self, player_id: str, dossier: Dossier) -> None:
        examples = [(*key, each) for key, each in dossier.examples.items()]
        times = dossier.first_ms, dossier.last_ms
        parts = *times, dossier.log_wealth.tolist(), dossier.totals, dossier.links, examples
        row = player_id, max(map(dossier.log_odds, Test)), json.dumps(parts)
        self._sql.execute("REPLACE INTO dossiers VALUES (?, ?, ?)", row)

    def any_reaches(self, log_odds: float) -> bool:
        query = "SELECT EXISTS (SELECT 1 FROM dossiers WHERE log_odds >= ?)"
        return bool(self._folder.number(query, log_odds))
