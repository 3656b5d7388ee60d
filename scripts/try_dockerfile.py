"""Runs the Dockerfile's steps in a clean Debian root, with no container engine, and has it check a README.

python -m scripts.try_dockerfile [ROOT]

It needs root, debootstrap and micromamba. Debian's own Python stands in for the base image, and this machine
for the stage that fetches Vale. ROOT is a root that debootstrap has made already, with python3-venv, and is
changed.
"""

import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx

from tests.support.server import checked
from tests.support.waiting import free_port, is_listening, wait_for

CHECKOUT = Path(__file__).parents[1]
SUITE = "trixie"  # it has Python 3.13
WITH_VALE = {
    ".vale.ini": "[*.adoc]\nBasedOnStyles = Vale\n",
    "a.adoc": "= A\n\nIt is is so.\n",
    "a.de.md": "# Hilfe\n\nDas ist leider nicht moglich.\n",
}


def instructions() -> Iterator[list[str]]:
    lines = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return (line.split(maxsplit=1) for line in lines if line and not line.startswith("#"))


class Stage:
    """A build stage before the image's own. Its commands run on this machine, in a folder of their own."""

    def __init__(self, root: Path) -> None:
        self.root = self.folder = root

    def follow(self, verb: str, rest: str) -> None:
        print(verb, rest, flush=True)
        if verb == "WORKDIR":
            self.folder = self.root / rest.lstrip("/")
            self.folder.mkdir(parents=True)
        elif verb != "FROM":
            assert verb == "RUN", f"This script does not know {verb} in a stage."
            subprocess.run(["sh", "-c", rest], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Image:
    def __init__(self, root: Path, stage: Stage) -> None:
        self.root, self.stage, self.user, self.folder = root, stage, "root", "/"
        self.environment = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "LANG": "C.UTF-8"}
        self.commands: dict[str, list[str]] = {}

    def inside(self, *command: str) -> list[str]:
        settings = [f"{name}={value}" for name, value in self.environment.items()]
        chroot = ["chroot", f"--userspec={self.user}:{self.user}", str(self.root)]
        return [*chroot, "env", "-i", f"--chdir={self.folder}", *settings, *command]

    def follow(self, verb: str, rest: str) -> None:
        print(verb, rest, flush=True)
        match verb:
            case "FROM":
                self._stand_in_for_base()
            case "RUN":
                subprocess.run(self.inside("sh", "-c", rest), check=True, stdout=subprocess.DEVNULL)
            case "COPY" if rest.startswith("--from="):
                source, target = (path.lstrip("/") for path in rest.split()[1:])
                shutil.copy(self.stage.root / source, self.root / target)
            case "COPY":
                self._copy_context(self.root / rest.split()[1].lstrip("/"))
            case "ENV" | "ARG":
                self.environment.update([rest.replace('"', "").partition("=")[::2]])
            case "USER":
                self.user = rest
            case "WORKDIR":
                self.folder = rest
            case "ENTRYPOINT" | "CMD":
                self.commands[verb] = json.loads(rest)
            case _:
                assert verb in ("VOLUME", "EXPOSE"), f"This script does not know {verb}."

    def _stand_in_for_base(self) -> None:
        """With this machine's host names and authorities, as an engine's build would reach the network."""
        shutil.copy("/etc/hosts", self.root / "etc/hosts")
        shutil.copy(ssl.get_default_verify_paths().cafile, self.root / "etc/authorities.pem")
        self.environment["PIP_CERT"] = "/etc/authorities.pem"
        subprocess.run(self.inside("python3", "-m", "venv", "/usr/local"), check=True)

    def _copy_context(self, target: Path) -> None:
        target.mkdir()
        lines = (CHECKOUT / ".dockerignore").read_text().split()
        for source in (CHECKOUT / line[1:] for line in lines if line.startswith("!")):
            if source.is_dir():
                shutil.copytree(source, target / source.name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(source, target)


def serve_and_check(image: Image) -> None:
    galley, port = image.commands["ENTRYPOINT"], free_port()
    token = subprocess.check_output(image.inside(*galley, "token", "a@example.com", "--create"), text=True)
    on_loopback = [*image.commands["CMD"], "--host", "127.0.0.1", "--port", str(port)]
    headers = {"Authorization": f"Bearer {token.split()[-1]}"}
    with subprocess.Popen(image.inside(*galley, *on_loopback)) as server:
        try:
            wait_for(lambda: is_listening(port))
            url = f"http://127.0.0.1:{port}/api/v1"
            api = httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False)
            api.post("/projects", json={"slug": "docs"}).raise_for_status()
            api.post("/projects/docs/reviews", files={"files": ("README.md", b"It works accross hosts.\n")})
            assert checked(api, "/projects/docs/reviews/1")["checks"]["state"] == "found"
            files = [{"path": path, "content": text} for path, text in WITH_VALE.items()]
            api.post("/projects/docs/reviews", json={"title": "Vale", "files": files}).raise_for_status()
            checked(api, "/projects/docs/reviews/2")
            rules = {each["rule"] for each in api.get("/projects/docs/reviews/2/findings").json()["results"]}
            assert rules >= {"vale.Vale.Repetition", "spelling.dictionary"}, rules
            subprocess.run(image.inside(*galley, "doctor"), check=True)
        finally:
            server.terminate()
    print(f"It served as {image.user}, found the typos, and stopped with status {server.returncode}.")


def main(made: str = "") -> None:
    if os.geteuid() != 0:
        sys.exit("Run this as root.")
    with tempfile.TemporaryDirectory(prefix="galley-root-") as folder, tempfile.TemporaryDirectory() as other:
        if not made:
            Path(folder).chmod(0o755)
            options = ["--variant=minbase", "--include=python3-venv,ca-certificates"]
            subprocess.run(["debootstrap", *options, SUITE, folder], check=True, stdout=subprocess.DEVNULL)
        image = Image(Path(made or folder), Stage(Path(other)))
        current: Image | Stage = image
        for verb, rest in instructions():
            if verb == "FROM":
                current = image.stage if " AS " in rest else image
            current.follow(verb, rest)
        serve_and_check(image)


if __name__ == "__main__":
    main(*sys.argv[1:])
