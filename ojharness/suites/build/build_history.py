"""What earlier builds made from what, so that a build redoes only what has changed."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.store import Store
from ojharness.contract.generate.version import GENERATOR_VERSION
from ojharness.execution.builds import build_state
from ojharness.execution.isolation.levels import requested_level
from ojharness.judging.legality import Legality
from ojharness.model import Problem, Source
from ojharness.options import Options
from ojharness.problems.formats.native.plan import group_of
from ojharness.problems.hooks import reads
from ojharness.problems.hooks.process import run_hook
from ojharness.suites.build.manifest import read_manifest
from ojharness.suites.build.planned import Order, module_behind, orders_of
from ojharness.suites.inputs.generators import GeneratorCall
from ojharness.suites.run.submissions import reference_of


class BuildHistory:
    """Hashes and paths, kept in the cache. A file is reused if the tests still have it whole."""

    def __init__(self, problem: Problem, manifest: dict[str, str], options: Options, *, reuse: bool) -> None:
        self._problem, self._folder = problem, Path(problem.tests_folder or "")
        self._unconfined = requested_level(options.no_sandbox) == "none"
        self._kept = Store("build", reuse=reuse)
        self._names: dict[str, list[str]] = {}
        for name, digest in manifest.items():
            self._names.setdefault(digest, []).append(name)
        self._memo: dict[int, tuple[object, str]] = {}
        self._key_of_paths = fingerprint("paths read", os.path.realpath(self._folder))
        # What hooks have read in any build of these tests. Each input from a hook depends on all of it.
        self.paths_read = set(self._kept.get(self._key_of_paths, list[bytes]) or ())

    def close(self) -> None:
        self._kept.close()

    def files_for(self, key: str) -> list[Blob] | None:
        digests = self._kept.get(key, list[str])
        files = [file for digest in digests or () if (file := self._stored(digest))]
        return files if digests is not None and len(files) == len(digests) else None

    def record(self, made: Iterable[tuple[str, list[Blob]]]) -> None:
        self._kept.put([(key, [file.digest for file in files]) for key, files in made])

    def record_state(self, manifest: dict[str, str]) -> None:
        self._kept.put(
            [(self._key_of_state(manifest), self._state()), (self._key_of_paths, sorted(self.paths_read))]
        )

    def plans_seen(self, manifest: dict[str, str]) -> dict[str, str]:
        """The digest of each group's plan, when a build here last left the tests with this manifest."""
        return self._kept.get(self._key_of_plans(manifest), dict[str, str]) or {}

    def record_plans(self, manifest: dict[str, str], plans: dict[str, str]) -> None:
        self._kept.put([(self._key_of_plans(manifest), plans)])

    def _key_of_plans(self, manifest: dict[str, str]) -> str:
        return fingerprint("plans", os.path.realpath(self._folder), sorted(manifest.items()))

    def has_changed_since(self, manifest: dict[str, str]) -> bool:
        """Whether the plan or a program has changed since a build here wrote this manifest."""
        then = self._kept.get(self._key_of_state(manifest), str)
        return then is not None and then != self._state()

    def _key_of_state(self, manifest: dict[str, str]) -> str:
        return fingerprint(
            "state", GENERATOR_VERSION, os.path.realpath(self._folder), sorted(manifest.items())
        )

    def _state(self) -> str:
        reference = reference_of(self._problem)
        keys = [self.key_of_inputs(order) for order in orders_of(self._problem)]
        return fingerprint(keys, reference and self.key_of_answer(reference, Blob.of(b"")))

    def programs_were_built(self) -> None:
        """Only making files shows what programs include and hooks read, so keys must be taken again."""
        self._memo.clear()

    def key_of_inputs(self, order: Order) -> str:
        call = order.call
        if id(call) not in self._memo:
            makers = call.program and self._state_of(call.program), self._state_of_hooks(call)
            plain = replace(call, name=os.path.basename(call.name), program=None, legality=_NO_DEMANDS)
            self._memo[id(call)] = call, fingerprint(plain, makers, self._demands(call.legality))
        return fingerprint("inputs", GENERATOR_VERSION, self._memo[id(call)][1], order.seed, order.most)

    def key_of_answer(self, reference: Source, data: Blob, stored_under: Legality | None = None) -> str:
        """A stored input is checked, and put in the clean layout, on its way to the reference."""
        if id(reference) not in self._memo:
            self._memo[id(reference)] = (
                reference,
                fingerprint(self._state_of(reference), self._problem.io_files),
            )
        demands = stored_under and self._demands(stored_under)
        return fingerprint("answer", self._memo[id(reference)][1], data, demands)

    def _state_of_hooks(self, call: GeneratorCall) -> str:
        """A fingerprint of the call's Python file, and of the files that hooks are known to read."""
        module = module_behind(self._problem, call)
        if module is None:
            return ""
        if id(module) not in self._memo:
            paths = sorted(self.paths_read)
            state = run_hook(module, module.path, reads.state_of, paths, returns=str) if paths else ""
            self._memo[id(module)] = module, fingerprint(module, state)
        return self._memo[id(module)][1]

    def _demands(self, legality: Legality) -> str:
        """A fingerprint of what makes an input legal, less the places of files and of lines in the spec."""
        validators = [(self._state_of(one.source), one.protocol, one.name) for one in legality.validators]
        contract = legality.contract and replace(legality.contract, check=None)
        return fingerprint(contract, legality.check_hook, validators, legality.groups)

    def _state_of(self, source: Source) -> str:
        if id(source) not in self._memo:
            state = build_state(source, unconfined=self._unconfined)
            self._memo[id(source)] = source, fingerprint(replace(source, path=""), state)
        return self._memo[id(source)][1]

    def _stored(self, digest: str) -> Blob | None:
        files = (Blob.file(self._folder / name) for name in self._names.get(digest, ()))
        return next((file for file in files if os.path.isfile(file.name) and file.digest == digest), None)


_NO_DEMANDS = Legality(None, None, (), ())


def notes_on_staleness(problem: Problem, options: Options) -> list[str]:
    """Why the built tests are out of date, as far as that can be told without running anything."""
    if problem.kind != "native" or problem.tests_folder is None:
        return []
    manifest, present = read_manifest(Path(problem.tests_folder)).files, set(map(group_of, problem.tests))
    if unbuilt := [entry.name for entry in problem.plan if entry.generator and entry.name not in present]:
        return [f"the group {unbuilt[0]} is planned, and has no tests; run `judge build` first"]
    with contextlib.closing(BuildHistory(problem, manifest, options, reuse=True)) as history:
        if manifest and history.has_changed_since(manifest):
            return ["the plan or a program has changed since the tests were built; run `judge build` first"]
    return []
