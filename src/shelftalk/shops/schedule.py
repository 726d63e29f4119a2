"""Keeps a served store current: a sync when one is due, and each product that a webhook names."""

import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from threading import Event, Lock, Thread

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.errors import ShelftalkError
from shelftalk.settings import Settings
from shelftalk.shops.connected import ConnectedShop
from shelftalk.shops.platform import Address

log = logging.getLogger("shelftalk")
SYNCING = "sync"  # the lock that one sync holds, for all workers
POLL_S = 30
MOST_SINGLY = 50  # products. More are quicker to read by pages
PATIENCE_S = 30
NICENESS = 10


class SyncSchedule:
    def __init__(
        self, catalog: Catalog, settings: Settings, holding: Callable[[str], AbstractContextManager[None]]
    ) -> None:
        self._catalog, self._settings, self._holding = catalog, settings, holding
        self._shop, self._every_s = ConnectedShop(catalog, settings), settings.sync_minutes * 60
        self._announced: dict[str, Address] = {}
        self._lock, self._waking, self._is_stopping = Lock(), Event(), False
        self._syncing: subprocess.Popen[str] | None = None
        self._thread = Thread(target=self._keep_current, daemon=True, name="shelftalk-sync")

    def start(self) -> None:
        self._thread.start()

    def announce(self, address: Address) -> None:
        """The product is read again from the shop, so that a late or repeated webhook can bring back nothing old."""
        with self._lock:
            self._announced[address.id] = address
        self._waking.set()

    def stop(self) -> None:
        with self._lock:
            self._is_stopping = True
            if self._syncing:
                self._syncing.terminate()
        self._waking.set()
        self._thread.join(2)

    def _keep_current(self) -> None:
        while not self._is_stopping:
            try:
                if self._follow_webhooks() or (self._every_s and self._catalog.claim_sync(self._every_s)):
                    self._sync()
            except (ShelftalkError, OSError) as error:
                log.warning("The sync waits: %s", error)
            self._waking.wait(min(POLL_S, self._every_s or POLL_S))
            self._waking.clear()

    def _follow_webhooks(self) -> bool:
        """Whether they leave something for a sync to do."""
        with self._lock:
            announced, self._announced = list(self._announced.values()), {}
        if not 0 < len(announced) <= MOST_SINGLY:
            return bool(announced)
        try:
            with self._holding(SYNCING):  # or a sync could write what it had read before this change
                return self._shop.update(announced, PATIENCE_S)
        except ShelftalkError as error:
            log.warning("A product that a webhook named could not be read: %s", error)
            return True

    def _sync(self) -> None:
        """In a process of its own, where it holds no lock of Python's that a turn needs."""
        settings = self._settings
        own = {
            "DATABASE_URL": settings.database_url.get_secret_value(),
            "CHROMA_URL": settings.chroma_url,
            "EMBEDDINGS": settings.embeddings or "",
        }
        command = [sys.executable, "-m", "shelftalk", "sync", "--json", f"--store={self._catalog.folder}"]
        with self._lock:
            if self._is_stopping:
                return
            self._syncing = process = subprocess.Popen(
                command,
                env=os.environ | {f"SHELFTALK_{name}": value for name, value in own.items()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        with suppress(AttributeError, OSError):  # not every system has priorities
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
        counts, complaint = process.communicate()
        if not process.returncode:
            log.info("synced %s", counts.strip())
        elif not self._is_stopping:
            log.warning("The sync failed, and changed nothing: %s", complaint.strip()[-500:])
