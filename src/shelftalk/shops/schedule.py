"""Keeps a served store current: a sync when one is due, and each product that a webhook names."""

import logging
import os
import subprocess
from contextlib import suppress
from threading import Event, Lock, Thread

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.errors import ShelftalkError
from shelftalk.settings import Settings
from shelftalk.shops.connected import ConnectedShop
from shelftalk.shops.platform import Address
from shelftalk.subprocesses import PYTHON, with_this_path

log = logging.getLogger("shelftalk")
POLL_S = 30
MOST_SINGLY = 50  # products. More are quicker to read by pages
PATIENCE_S = 30
NICENESS = 10


class SyncSchedule:
    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self._catalog, self._settings = catalog, settings
        self._shop, self._every_s = ConnectedShop(catalog, settings), settings.sync_minutes * 60
        self._announced: dict[str, Address] = {}
        self._lock, self._is_stopping, self._wants_vectors = Lock(), False, False
        self._has_news, self._wants_a_sync = Event(), Event()
        self._syncing: subprocess.Popen[str] | None = None
        self._threads = [Thread(target=own, daemon=True) for own in (self._keep_syncing, self._follow_webhooks)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def announce(self, address: Address) -> None:
        """The product is read again from the shop, so that a late or repeated webhook can bring back nothing old."""
        with self._lock:
            self._announced[address.id] = address
        self._has_news.set()

    def embed_soon(self) -> None:
        self._wants_vectors = self._settings.embeddings != "none"
        self._wants_a_sync.set()

    def stop(self) -> None:
        with self._lock:
            self._is_stopping = True
            if self._syncing:
                self._syncing.terminate()
        self._has_news.set()
        self._wants_a_sync.set()
        for thread in self._threads:
            thread.join(1)

    def _keep_syncing(self) -> None:
        is_wanted = False
        while not self._is_stopping:
            try:
                if self._wants_vectors:
                    self._wants_vectors = False
                    self._run("embed")
                if (is_wanted and self._catalog.link()) or (self._every_s and self._catalog.claim_sync(self._every_s)):
                    self._run("sync", "--json")
            except (ShelftalkError, OSError) as error:
                log.warning("The sync waits: %s", error)
            if is_wanted := self._wants_a_sync.wait(min(POLL_S, self._every_s or POLL_S)):
                self._wants_a_sync.clear()

    def _follow_webhooks(self) -> None:
        while self._has_news.wait() and not self._is_stopping:
            self._has_news.clear()
            with self._lock:
                announced, self._announced = list(self._announced.values()), {}
            if announced and not self._has_followed(announced):
                self._wants_a_sync.set()

    def _has_followed(self, announced: list[Address]) -> bool:
        """Whether that leaves nothing for a sync to do."""
        try:
            return len(announced) <= MOST_SINGLY and not self._shop.update(announced, PATIENCE_S)
        except ShelftalkError as error:
            log.warning("A product that a webhook named could not be read: %s", error)
            return False

    def _run(self, *command: str) -> None:
        """In a process of its own, where it holds no lock of Python's that a turn needs."""
        settings = self._settings
        own = {
            "DATABASE_URL": settings.database_url.get_secret_value(),
            "CHROMA_URL": settings.chroma_url,
            "EMBEDDINGS": settings.embeddings or "",
        }
        arguments = [*PYTHON, "-m", "shelftalk", *command, f"--store={self._catalog.folder}"]
        with self._lock:
            if self._is_stopping:
                return
            self._syncing = process = subprocess.Popen(
                arguments,
                env=with_this_path() | {f"SHELFTALK_{name}": value for name, value in own.items()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        with suppress(AttributeError, OSError):  # not every system has priorities
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
        counts, complaint = process.communicate()
        if not process.returncode:
            log.info("%s done: %s", command[0], counts.strip())
        elif not self._is_stopping:
            log.warning("%s failed: %s", command[0], complaint.strip()[-500:])
