from tests.routines.batch.conftest import keep_routine, register  # noqa: F401
