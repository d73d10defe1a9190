"""Feeds the log to its consumers, through Kafka."""
