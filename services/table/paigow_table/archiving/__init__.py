"""The table service's part of archiving. It runs in the archiver, and never in a replica."""
