"""Building, timing and tables, for all the benchmarks."""
import concurrent.futures
import dataclasses
import os
import pathlib
import shlex
import statistics
import subprocess
import sys
from typing import Callable, Iterable, Optional, Sequence, TypeVar, Union

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = pathlib.Path("bench.work").resolve()
CC = shlex.split(os.environ.get("CC", "gcc"))
CXX = shlex.split(os.environ.get("CXX", "g++"))
ROUNDS = int(os.environ.get("ROUNDS", "5"))

Word = Union[str, pathlib.Path]
Command = Sequence[Word]
Result = TypeVar("Result")


@dataclasses.dataclass
class Cost:
    seconds: float
    megabytes: float
    output: str


def run(command: Command, folder: pathlib.Path = WORK) -> str:
    """Run COMMAND in FOLDER, and return all that it printed."""
    done = subprocess.run([str(word) for word in command], cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{done.stdout[-2000:]}")
    return done.stdout


def flags(*options: str) -> list[str]:
    """Return the words of "memprof flags" with OPTIONS."""
    return run(["memprof", "flags", f"--cc={shlex.join(CC)}", *options]).split()


def together(jobs: Iterable[Callable[[], Result]]) -> list[Result]:
    """Do JOBS, which are not timed, on all processors."""
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def measure_once(command: Command, folder: pathlib.Path = WORK) -> Cost:
    """Return the CPU time and the peak memory of COMMAND, and what it printed."""
    report = folder / "time.txt"
    output = run(["/usr/bin/time", "-o", report, "-f", "%U %S %M", *command], folder)
    user, system, kilobytes = map(float, report.read_text().split())
    return Cost(user + system, kilobytes / 1024, output)


def measure(commands: dict[str, Command], folder: pathlib.Path = WORK, rounds: int = ROUNDS) -> dict[str, Cost]:
    """Run COMMANDS in turn, ROUNDS times.  Each gets its least time, which other load
    on the machine disturbs least, and its median memory."""
    samples = [{name: measure_once(command, folder) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(min(sample[name].seconds for sample in samples),
                       statistics.median(sample[name].megabytes for sample in samples),
                       samples[0][name].output)
            for name in commands}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Optional[object]]]) -> None:
    """Print a table in Markdown."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = ("-" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
