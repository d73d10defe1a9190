"""`paigow audit`."""

import click

from paigow_tools.cli.audit import (
    export,
    fairness,
    follow,
    integrity,
    keys,
    reconcile,
    replay,
    rounds,
    statement,
    tables,
    verify,
)

SUBCOMMANDS = (
    export,
    fairness,
    follow,
    integrity,
    keys,
    reconcile,
    replay,
    rounds,
    statement,
    tables,
    verify,
)


@click.group("audit", commands=[module.command for module in SUBCOMMANDS])
def command() -> None:
    """Prove every deal and every chip from the log.

    verify, replay, fairness, integrity and tables need only a file. The others ask a service: a
    stack on this machine is found by itself; for any other, give --address and an auditor's token.

    \b
    Examples:
      paigow audit export -o all.jsonl.gz
      paigow audit verify all.jsonl.gz
      paigow audit rounds --player Lotus --on "last friday"
      paigow audit replay all.jsonl.gz --round 7K3QF9XM-41
    """
