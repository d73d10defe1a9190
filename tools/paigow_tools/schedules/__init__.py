"""The backup and the archiver, as `paigow up` runs them on a schedule."""
