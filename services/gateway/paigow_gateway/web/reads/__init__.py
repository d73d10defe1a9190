"""What pages read besides their tables. The services are asked once for many pages."""
