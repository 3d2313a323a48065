"""A small image made of this machine's own Python, and a registry on loopback that holds it."""

import hashlib
import io
import json
import re
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

from tests.support.site import Reply

_NOT_NEEDED = re.compile(r"/(test|site-packages|idlelib|ensurepip|tkinter|lib2to3|config-[^/]*)$|\.opt-\d\.pyc$")
_OCI = "application/vnd.oci.image"


def python_layer():
    python, library = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
    linked = subprocess.run(["ldd", python, *library.glob("lib-dynload/*.so")], capture_output=True, text=True).stdout
    with tarfile.open(fileobj=(layer := io.BytesIO()), mode="w", dereference=True) as archive:
        for path in {python, *re.findall(r"(/\S+) \(0x", linked)}:
            archive.add(path)
        archive.add(library, filter=lambda entry: None if _NOT_NEEDED.search(entry.name) else entry)
        link = tarfile.TarInfo("usr/local/bin/python3")
        link.type, link.linkname = tarfile.SYMTYPE, str(python)
        if python != Path("/", link.name):
            archive.addfile(link)
    return layer.getvalue()


def publish(site, layer):
    """Returns the image's name."""

    def blob(kind, data):
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        site.add(f"/v2/python/blobs/{digest}", Reply(data))
        return {"mediaType": f"{_OCI}.{kind}", "digest": digest, "size": len(data)}

    files = blob("layer.v1.tar", layer)
    machine = subprocess.check_output(["podman", "version", "--format={{.Client.OsArch}}"], text=True).strip()
    config = {
        "os": "linux",
        "architecture": machine.partition("/")[2],
        "config": {"Env": ["PATH=/usr/local/bin"]},
        "rootfs": {"type": "layers", "diff_ids": [files["digest"]]},
        "history": [{}],
    }
    manifest = {"schemaVersion": 2, "config": blob("config.v1+json", json.dumps(config).encode()), "layers": [files]}
    site.add("/v2/", Reply("{}"))
    site.add(
        "/v2/python/manifests/1", Reply(json.dumps(manifest), headers={"Content-Type": f"{_OCI}.manifest.v1+json"})
    )
    return f"{site.url.removeprefix('http://')}/python:1"
