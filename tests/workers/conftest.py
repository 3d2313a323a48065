from tests.rows.conftest import keep_routine, register

__all__ = ["keep_routine", "register"]
