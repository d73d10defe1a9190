"""The boards and players' progress, which `scorer` makes from the log behind the ledger."""
