"""Which table replica has a table, and the gateway's stream to each."""
