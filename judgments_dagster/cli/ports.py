"""The port that a server listens on."""

import socket
from typing import Annotated

import typer

from judgments_dagster.errors import JudgmentsError

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")]
LOOPBACK = "127.0.0.1"


def check_free(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        raise JudgmentsError(f"Port {port} is taken or not allowed. Choose another with --port.") from None
