"""What some tests need from the machine, and waiting on processes that they start."""

import os
import shutil
import signal
import socket
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

SCREENSHOTS = os.environ.get("SCREENSHOTS")  # a folder for the manual's pictures


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI must run every test")
    pytest.skip(reason)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"not true within {seconds} s"
        time.sleep(0.1)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def kill_tree(process):
    for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


@contextmanager
def running(process):
    """Ends the process as Ctrl-C would, and then whatever it left."""
    try:
        yield process
    finally:
        if process.poll() is None:
            family = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGINT)
            with suppress(Exception):
                process.wait(20)
            for member in [*family, process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()


@contextmanager
def browser_page(width=1440, height=900):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser", "google-chrome"))
        page = browser.new_page(viewport={"width": width, "height": height})
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        try:
            yield page
        finally:
            browser.close()
