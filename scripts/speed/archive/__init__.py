"""What archiving costs and saves, against a local S3 server."""
