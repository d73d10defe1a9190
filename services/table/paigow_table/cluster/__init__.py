"""What replicas share: who has a table, how a call gets there, the epoch and maintenance."""
