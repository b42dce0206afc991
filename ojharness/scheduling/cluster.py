"""A pool on a Dask cluster, whose workers share no files with us.

Each blob that a job mentions becomes a task named after its hash, so it travels once and survives the loss of
a worker. A Dask thread hands its job to one of our own worker processes, which compiles and confines it.
"""

from __future__ import annotations

import copy
import hashlib
import io
import os
import pickle
import queue
import threading
import time
from typing import Any

import ojharness
from ojharness.base.blobs import Blob
from ojharness.base.cache import cache_folder, write_atomically
from ojharness.base.own_process import await_readable
from ojharness.errors import JudgeError, JudgeFault, UsageError
from ojharness.scheduling.pool import C, Job, Pool, Setup
from ojharness.scheduling.worker import Worker, WorkerDied

CONNECT_S = 4.0
NO_WORKERS_S = 30.0
_PART_BYTES = 4 << 20  # Dask warns of a task of 10 MB.
_LOOK_S = 0.1
_IDLE_S = 10.0  # A process on a Dask worker is kept this long for the next job.


class ClusterPool(Pool[C]):
    """Sends each job to a Dask scheduler, with the blobs that it mentions."""

    def __init__(self, setup: Setup, address: str, jobs: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("--scheduler needs Dask: install this package with its extra [dask]") from None
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._address = address
        self._blobs: dict[str, Any] = {}
        self._futures: dict[int, Any] = {}
        self._done: queue.SimpleQueue[int] = queue.SimpleQueue()
        try:
            threads = self._threads(patience=2 * CONNECT_S)
            super().__init__(min(jobs or threads, threads))
            self._setup = self._pack(setup)
        except BaseException:
            self.close()
            raise

    def lane(self) -> ClusterPool[C]:
        """A pool on the same connection, for another thread. Closing one closes all."""
        lane = copy.copy(self)
        Pool.__init__(lane, 1)
        lane._futures, lane._done = {}, queue.SimpleQueue()
        return lane

    def _threads(self, patience: float) -> int:
        deadline = time.monotonic() + patience
        while True:
            try:
                if self._client.status != "running":
                    raise OSError
                if threads := sum(self._client.nthreads().values()):
                    return int(threads)
            except Exception:
                raise JudgeFault(f"lost the connection to the Dask scheduler at {self._address}") from None
            if time.monotonic() > deadline:
                raise UsageError(f"the Dask scheduler at {self._address} has no workers")
            time.sleep(0.2)

    def _pack(self, message: object) -> tuple[bytes, list[Any]]:
        """The pickle, and the tasks that hold its blobs."""
        blobs: dict[str, Blob] = {}

        class Packer(pickle.Pickler):
            def persistent_id(self, value: object) -> tuple[str, str] | None:
                if not isinstance(value, Blob):
                    return None
                blobs[value.digest] = value
                return value.digest, value.name

        Packer(packed := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(message)
        for digest in blobs.keys() - self._blobs.keys():
            data = blobs[digest].read()
            parts = [
                self._client.submit(_hold, data[start : start + _PART_BYTES], key=f"part-{digest}-{start}")
                for start in range(_PART_BYTES, len(data), _PART_BYTES)
            ]
            self._blobs[digest] = self._client.submit(
                _join, digest, data[:_PART_BYTES], parts, key=f"blob-{digest}"
            )
        return packed.getvalue(), [self._blobs[digest] for digest in blobs]

    def _start(self, ticket: int, job: Job) -> None:
        setup, setup_blobs = self._setup
        packed, blobs = self._pack(job)
        arguments = ojharness.__version__, setup, packed, setup_blobs + blobs
        future = self._futures[ticket] = self._client.submit(_run, *arguments, pure=False)
        future.add_done_callback(lambda _: self._done.put(ticket))

    def _collect(self) -> tuple[int, Any]:
        while True:
            try:
                ticket = self._done.get(timeout=2)
            except queue.Empty:
                await_readable((), 0)  # Unless we are dismissed.
                self._threads(patience=NO_WORKERS_S)
                continue
            if (future := self._futures.get(ticket)) is None:
                continue
            try:
                # If the worker that held this result has died, Dask computes it again.
                result, level = pickle.loads(future.result(timeout=2))
            except TimeoutError:
                self._threads(patience=NO_WORKERS_S)
                self._done.put(ticket)
                continue
            except Exception as error:
                result, level = (
                    JudgeFault(f"the cluster could not run a job: {type(error).__name__}: {error}"),
                    None,
                )
            del self._futures[ticket]
            self._ran_under(level)
            return ticket, result

    def _cancel(self) -> None:
        self._futures.clear()  # Dask forgets a task once nobody holds its future.

    def close(self) -> None:
        self._cancel()
        self._client.close()


# What follows runs on the Dask workers.

_idle: dict[str, list[tuple[Worker, threading.Timer]]] = {}
_lock = threading.Lock()


def _hold(part: bytes) -> bytes:
    return part


def _join(digest: str, first: bytes, parts: list[bytes]) -> tuple[str, bytes]:
    return digest, b"".join([first, *parts])


def _run(version: str, setup: bytes, job: bytes, blobs: list[tuple[str, bytes]]) -> bytes:
    key = hashlib.sha256(setup).hexdigest()
    try:
        if version != ojharness.__version__:
            raise UsageError(f"a Dask worker has ojharness {ojharness.__version__}, and this is {version}")
        for digest, data in blobs:
            if (path := cache_folder("blobs") / digest).exists() and Blob.file(path).digest == digest:
                os.utime(path)
            else:
                write_atomically(path, data)
        worker = _borrow(key) or Worker(_unpack(setup))
        try:
            answer = _answer(worker, job)
        except WorkerDied:
            worker.close()
            worker = Worker(_unpack(setup))
            answer = _answer(worker, job)
        _give_back(key, worker)
    except JudgeError as error:
        answer = error, None
    return pickle.dumps(answer)


def _answer(worker: Worker, job: bytes) -> tuple[Any, str | None]:
    """Has the job done. Dask cannot stop a task that its client has given up, so this watches for that."""
    import distributed

    dask = distributed.get_worker()
    task = dask.state.tasks[dask.get_current_task()]
    worker.send(_unpack(job))
    while not worker.connection.poll(_LOOK_S):
        if task.state == "cancelled":
            worker.close()
            raise JudgeFault("the job was cancelled")
    return worker.receive()


def _unpack(packed: bytes) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, reference: tuple[str, str]) -> Blob:
            digest, name = reference
            return Blob(name, str(cache_folder("blobs") / digest))

    return Unpacker(io.BytesIO(packed)).load()


def _borrow(key: str) -> Worker | None:
    with _lock:
        if not _idle.get(key):
            return None
        worker, timer = _idle[key].pop()
    timer.cancel()
    return worker


def _give_back(key: str, worker: Worker) -> None:
    def retire() -> None:
        with _lock:
            if (worker, timer) not in _idle.get(key, ()):
                return
            _idle[key].remove((worker, timer))
            if not _idle[key]:
                del _idle[key]
        worker.close()

    timer = threading.Timer(_IDLE_S, retire)
    timer.daemon = True
    with _lock:
        _idle.setdefault(key, []).append((worker, timer))
    timer.start()
