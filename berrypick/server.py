"""The web server, with the processes and the housekeeping that live as long as it does."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from berrypick.turnstile import Turnstile
from jobs import companions
from jobs.errors import UserError
from jobs.periodic import repeat_in_background
from jobs.queue import recover
from jobs.worker import RECOVER_SECONDS
from lda.cores import usable_cores
from search.models import Collection, TopicModel
from search.systems.current import system_of as system_of_model
from search.systems.settings import SystemSettings
from search.systems.warm import warm
from search.topic_models.records import latest_model
from studies import heartbeat
from studies.models import Pin, Study
from studies.systems import system_of

logger = logging.getLogger(__name__)

# More would mostly wait for SQLite's one write lock.
MOST_PROCESSES_UNASKED = 4
PATIENCE_SECONDS = 10
# In all: each holds a database connection, and PostgreSQL allows 100 unless told otherwise.
THREADS = 16
# A browser holds up to six connections open, whether it is using them or not.
CONNECTIONS = 4000


def bind(host: str, port: int) -> socket.socket:
    """Take the address at once, so that a clash shows before any long preparation."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind)
        if sys.platform != "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot serve on {host}, port {port}: {error}. Choose another with --port."
        ) from error
    return listener


def default_processes() -> int:
    """One for each core, as a Python process uses only one. Windows cannot pass them the socket."""
    return 1 if sys.platform == "win32" else min(usable_cores(), MOST_PROCESSES_UNASKED)


def serve(listener: socket.socket, announce: Callable[[str], None], processes: int = 1) -> None:
    """Serve until interrupted. `announce` is given the site's address once it is listening."""
    files = [listener.fileno()]
    arguments = ["serve", f"--processes={processes}", f"--with-server={listener.fileno()}"]
    others = [
        companions.keep_running("A web process", arguments, files) for _ in range(1, processes)
    ]
    server = _prepare(listener, processes)
    # A browser stays with the process that accepts it, so none should have a head start.
    for ready in others:
        ready.wait(PATIENCE_SECONDS)

    repeat_in_background(heartbeat.beat, heartbeat.HEARTBEAT_SECONDS)
    if settings.CELERY_BROKER_URL:
        repeat_in_background(recover, RECOVER_SECONDS)
    else:
        companions.keep_running("The job worker", ["worker", "--with-server"])

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    host, port = listener.getsockname()[:2]
    announce(settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}")
    server.run()


def serve_beside(descriptor: int, processes: int) -> None:
    """Answer requests on the socket of the server that started this process."""
    server = _prepare(socket.socket(fileno=descriptor), processes)
    companions.attach()
    server.run()


def _prepare(listener: socket.socket, processes: int) -> Any:
    if not settings.PUBLIC_URL and not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        # On a lab's network, people reach the machine by any of its names.
        settings.ALLOWED_HOSTS = ["*"]

    _warm_up()
    _allow_many_connections()
    server = waitress.create_server(
        Turnstile(get_wsgi_application()),
        sockets=[listener],
        threads=max(THREADS // processes, 4),
        connection_limit=CONNECTIONS if sys.platform != "win32" else 500,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_SIZE,
        url_scheme="https" if settings.HTTPS else "http",
        ident="Berrypick",
    )
    heartbeat.beat()
    return server


def _warm_up() -> None:
    """Pay now for what the first visitors would otherwise wait for."""
    get_resolver().reverse_dict  # noqa: B018
    in_use = Pin.objects.filter(
        version__in=Study.objects.filter(state="open").values("live_version")
    )
    newest = filter(None, map(latest_model, Collection.objects.order_by("-pk")[:3]))
    try:
        for pin in in_use.select_related("version"):
            warm(system_of(pin.version, pin.system))
        for model in newest:
            _warm_model(model)
    except UserError as error:
        logger.error("%s", error)
    # What is loaded by now stays for good, so the collector need not walk it during a request.
    gc.freeze()


def _warm_model(model: TopicModel) -> None:
    for kind in ("topics", "keyword"):
        warm(system_of_model(model, SystemSettings.model_validate({"kind": kind})))


def _allow_many_connections() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
