"""The archiver, which moves old rounds from Postgres to a folder or a bucket."""
