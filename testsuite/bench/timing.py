"""Running commands for their CPU time, memory and output.

On a shared machine two runs of one command differ by far more than allocators do.  So the
commands that are compared take turns on one core, and the load of the moment slows all alike."""
import concurrent.futures
import contextlib
import dataclasses
import hashlib
import os
import pathlib
import re
import select
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from typing import Callable, Iterator, Optional

from harness import ROUNDS, Command

# Each turn starts with cold caches, so shorter ones would hide what placement gains.
TURN_SECONDS = 0.1
CACHEGRIND = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes", "--cachegrind-out-file=/dev/null"]

# Given a server's directory, this sends it its load and shuts it down.
# It returns the replies, and the server's MiB while serving.
Client = Callable[[pathlib.Path], tuple[bytes, float]]


@dataclasses.dataclass(frozen=True)
class Job:
    command: Command
    environment: dict[str, str] = dataclasses.field(default_factory=dict)
    # The exit status of a run that went well.
    status: int = 0
    client: Optional[Client] = None

    def setting(self, **variables: str) -> "Job":
        return dataclasses.replace(self, environment={**self.environment, **variables})


@dataclasses.dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    serving_megabytes: Optional[float]
    output_digest: str
    errors: str
    # The part of SECONDS that was not spent in the kernel.
    user_seconds: float



class Process:
    """A job that has started, in an empty directory of its own."""

    def __init__(self, job: Job, cleanup: contextlib.ExitStack) -> None:
        self.job = job
        self.directory = pathlib.Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="memprof-bench-")))
        threads = cleanup.enter_context(concurrent.futures.ThreadPoolExecutor(1))
        # A child of ours would start with our peak memory as its own, and one of time's does not.
        command: Command = ["/usr/bin/time", "--quiet", "-o", "peak", "-f", "%M",
                            "env", *(f"{name}={value}" for name, value in job.environment.items()), *job.command]
        with (self.directory / "output").open("w") as output, (self.directory / "errors").open("w") as errors:
            self.child = subprocess.Popen(command, cwd=self.directory, env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"},
                                          stdin=subprocess.DEVNULL, stdout=output, stderr=errors, process_group=0)
        cleanup.callback(self.kill)
        self.ended = os.pidfd_open(self.child.pid)
        cleanup.callback(os.close, self.ended)
        self.client = threads.submit(job.client, self.directory) if job.client else None

    def kill(self) -> None:
        if self.child.returncode is None:
            os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()

    def take_turn(self) -> Optional[Cost]:
        """Run for one turn, and return the cost if that was the last."""
        os.killpg(self.child.pid, signal.SIGCONT)
        if select.select([self.ended], [], [], TURN_SECONDS)[0]:
            return self.finish()
        if self.client and self.client.done():
            # Nothing would end a server whose client has failed.
            self.client.result()
        os.killpg(self.child.pid, signal.SIGSTOP)
        return None

    def finish(self) -> Cost:
        _, status, used = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        errors = (self.directory / "errors").read_text(errors="replace")
        if self.child.returncode != self.job.status:
            sys.exit(f"{shlex.join(map(str, self.job.command))[:300]} ended with status {self.child.returncode}:\n{errors[-2000:]}")
        output, serving = self.client.result() if self.client else ((self.directory / "output").read_bytes(), None)
        return Cost(used.ru_utime + used.ru_stime, int((self.directory / "peak").read_text()) / 1024, serving,
                    hashlib.sha256(output).hexdigest(), errors, used.ru_utime)


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Keep the processes and threads that start meanwhile on one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_turns(jobs: dict[str, Job]) -> dict[str, Cost]:
    """Run JOBS once, one turn each until all have ended."""
    processes: dict[str, Process] = {}
    costs: dict[str, Cost] = {}
    with contextlib.ExitStack() as cleanup:
        while waiting := [name for name in jobs if name not in costs]:
            for name in waiting:
                if name not in processes:
                    processes[name] = Process(jobs[name], cleanup)
                if cost := processes[name].take_turn():
                    costs[name] = cost
    return costs


def alone(job: Job) -> Cost:
    return in_turns({"": job})[""]


def compare(jobs: dict[str, Job], rounds: int = ROUNDS, pinned: bool = True) -> dict[str, list[Cost]]:
    """Return the costs of JOBS in each round.  All must give the same output."""
    names = list(jobs)
    with one_core() if pinned else contextlib.nullcontext():
        # Each round has another job go first.
        samples = [in_turns({name: jobs[name] for name in names[first % len(names):] + names}) for first in range(rounds)]
    costs = {name: [sample[name] for sample in samples] for name in names}
    for name in names:
        if any(cost.output_digest != costs[names[0]][0].output_digest for cost in costs[name]):
            sys.exit(f"{jobs[name].command[0]}: the output with {name} is not the first one with {names[0]}")
    return costs


def instructions(log: str) -> int:
    """Return the instructions of all the processes in LOG, the output of CACHEGRIND."""
    return sum(int(count.replace(",", "")) for count in re.findall(r"I +refs: +([\d,]+)", log))


def seconds(costs: list[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def megabytes(costs: list[Cost]) -> float:
    return statistics.median(cost.megabytes for cost in costs)
