from tests.tools.admin.conftest import run

__all__ = ["run"]
