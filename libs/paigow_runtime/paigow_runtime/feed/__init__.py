"""Carries the log's events to its consumers, by Kafka or directly."""
