"""The Pai Gow API: generated messages and stubs in `v1`, and an async client."""

from paigow_api.client import Client
from paigow_api.cut.reports import CutProblem, CutReport
from paigow_api.errors import Reason, Refusal
from paigow_api.player import Player
from paigow_api.table import Table
from paigow_api.v1 import refusals

__all__ = ["Client", "CutProblem", "CutReport", "Player", "Reason", "Refusal", "Table", "refusals"]
