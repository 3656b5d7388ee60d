"""A private RabbitMQ on loopback ports, which can be wiped and started again."""

import contextlib
import os
import secrets
import shutil
import signal
from pathlib import Path

import amqp

from tests.support.programs import path_of
from tests.support.services import Service
from tests.support.waiting import free_port

CONFIG = """\
listeners.tcp.1 = 127.0.0.1:{port}
distribution.listener.interface = 127.0.0.1
default_user = galley
default_pass = {password}
# As from 4.3, where these are the defaults.
deprecated_features.permit.global_qos = false
deprecated_features.permit.transient_nonexcl_queues = false
"""


class RabbitMq(Service):
    not_ready = (OSError, amqp.ConnectionError)

    def __init__(self, parent=None):
        super().__init__(parent)
        self.password = secrets.token_hex(16)
        self.url = f"amqp://galley:{self.password}@127.0.0.1:{self.port}//"
        (self.folder / "rabbitmq.conf").write_text(CONFIG.format(**vars(self)))

    def command(self):
        """With a port mapper of its own, which would otherwise stay behind as a daemon."""
        program = Path(path_of("rabbitmq-server"))
        settings = {
            "PATH": f"{program.parent}:{os.environ['PATH']}",
            "HOME": self.folder,
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": free_port(),
            "RABBITMQ_DIST_PORT": free_port(),
            "RABBITMQ_NODENAME": "galley@localhost",
            "RABBITMQ_CONFIG_FILE": self.folder / "rabbitmq.conf",
            "RABBITMQ_ENABLED_PLUGINS_FILE": self.folder / "plugins",
            "RABBITMQ_MNESIA_BASE": self.folder / "data",
            "RABBITMQ_LOG_BASE": self.folder,
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none",
        }
        pairs = [f"{name}={value}" for name, value in settings.items()]
        return ["env", *pairs, "sh", "-c", "epmd & exec rabbitmq-server"]

    def connect(self):
        connection = amqp.Connection(f"127.0.0.1:{self.port}", "galley", self.password)
        connection.connect()
        return connection

    def run_out_of_disk(self):
        """It starts again with an alarm, under which it reads nothing more from those who publish."""
        self.crash()
        with (self.folder / "rabbitmq.conf").open("a") as config:
            config.write("disk_free_limit.absolute = 100000GB\n")
        self.start()

    def wipe(self):
        """It is left stopped."""
        self.crash()
        shutil.rmtree(self.folder / "data", ignore_errors=True)

    def crash(self):
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
