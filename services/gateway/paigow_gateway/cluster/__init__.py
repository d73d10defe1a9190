"""How the gateway reaches the services, and the table replica that has each table."""
