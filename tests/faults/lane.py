"""A process that runs the cases whose numbers it reads, and prints what it found in each as a line of JSON."""

import asyncio
import fcntl
import json
import signal
import socket
import struct
import sys
import time
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.faults.plan import plan
from tests.faults.rig import Rig
from tests.faults.trial import Trial
from tests.support.model_server import ModelServer
from tests.support.site import serve

_SIOCSIFFLAGS, _UP_AND_RUNNING = 0x8914, 0x41


async def run_cases(seed, folder, is_apart):
    with ModelServer() as model, serve() as site:
        rig = Rig(folder, model.env, has_own_mounts=is_apart)
        try:
            await rig.start()
            while number := (await asyncio.to_thread(sys.stdin.readline)).strip():
                began, logged = time.monotonic(), len(rig.app.log)
                found = await Trial(plan(seed, int(number)), rig, site, model).run()
                details = {"seconds": time.monotonic() - began, "log": rig.app.log[logged:]}
                print(json.dumps(asdict(found) | details), flush=True)
        finally:
            leaked = ["Footwork itself"] if rig.is_up and not await rig.end(signal.SIGTERM) else []
            print(json.dumps({"leaked": leaked + await rig.end_leaked()}), flush=True)
            rig.close()


if __name__ == "__main__":
    if is_apart := sys.argv[2] == "apart":
        with socket.socket() as any_socket:
            fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _UP_AND_RUNNING))
    # Short, because Chromium puts a socket in there.
    with TemporaryDirectory(prefix="faults", ignore_cleanup_errors=True) as folder:
        asyncio.run(run_cases(int(sys.argv[1]), Path(folder), is_apart))
