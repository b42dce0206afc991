"""What an input has cost, counted in runs on a tiny one."""

from ojharness.search.candidate import Observation
from ojharness.search.tuning import TUNING


class Costs:
    """Estimates costs from sizes. If it `minds_times`, it measures those that are far above the usual.

    So the clock's noise cannot steer a search whose inputs are all cheap, and its seed repeats it.
    """

    def __init__(self, *, minds_times: bool) -> None:
        self.minds_times = minds_times
        self._usual_s = 0.0  # What a worker spends on an ordinary input: on the clock,
        self._usual_cpu_s = 0.0  # and in making it and running the programs.
        self._ordinary = 0
        self._forgiven_s = 0.0

    def of(self, seen: Observation, *, is_shaped: bool = False) -> float:
        estimate = 1 + seen.extra_runs + len(seen.data) / TUNING.bytes_per_run
        if is_shaped:  # Under a budget of files, nothing is gained by sparing them.
            estimate += TUNING.shaping_runs * self.minds_times
        else:
            estimate += min(len(seen.data) / max(seen.cases, 1), TUNING.large_bytes) / TUNING.tiny_bytes
        if not self.minds_times:
            return estimate
        if self._ordinary and self._is_striking(seen):
            return max(seen.wall_s / self._usual_s, 1)
        if seen.cpu_s is not None and not (seen.extra_runs or is_shaped):
            self._ordinary += 1
            weight = 1 / min(self._ordinary, TUNING.usual_files)
            self._usual_s += weight * (seen.wall_s - self._usual_s)
            self._usual_cpu_s += weight * (seen.busy_s - self._usual_cpu_s)
        return estimate

    def _is_striking(self, seen: Observation) -> bool:
        if len(seen.data) > TUNING.large_bytes:
            return True
        # Where no run was timed, a validator or an oracle that got stuck shows on the clock alone.
        seconds, usual_s = (
            (seen.wall_s, self._usual_s) if seen.cpu_s is None else (seen.busy_s, self._usual_cpu_s)
        )
        if seconds < TUNING.costly_s + TUNING.costly_factor * (1 + seen.extra_runs) * usual_s:
            return False
        self._forgiven_s += seconds
        return self._forgiven_s > TUNING.forgiven_s
