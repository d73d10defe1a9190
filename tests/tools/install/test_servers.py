import subprocess
import sys


def test_waiting_for_a_schema_loads_no_service():
    """A service that waits would otherwise show the others' metrics as its own."""
    script = "import sys, paigow_tools.install.servers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"paigow_lobby", "paigow_table", "paigow_settlement"} & set(loaded)
