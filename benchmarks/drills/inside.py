"""Audits with the server's own settings. It reads a ledger, and prints the problems."""

import json
import sys

import django
import msgspec

from benchmarks.drills.ledger import Ledger


def main(task: str) -> None:
    django.setup()
    from benchmarks.drills import audit

    if task == "wait":
        audit.wait_for_the_workers(600)
    else:
        print(json.dumps(audit.problems(msgspec.json.decode(sys.stdin.read(), type=Ledger))))


if __name__ == "__main__":
    main(sys.argv[1])
