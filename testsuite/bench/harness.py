"""Settings, commands and tables, for all the benchmarks."""
import concurrent.futures
import os
import pathlib
import shlex
import subprocess
import sys
from typing import Callable, Iterable, Optional, Sequence, TypeVar, Union

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = pathlib.Path("bench.work").resolve()
CC = shlex.split(os.environ.get("CC", "gcc"))
CXX = shlex.split(os.environ.get("CXX", "g++"))
WORKLOADS = HERE / "workloads"
ROUNDS = int(os.environ.get("ROUNDS") or 5)
JOBS = int(os.environ.get("JOBS") or len(os.sched_getaffinity(0)))

Word = Union[str, pathlib.Path]
Command = Sequence[Word]
Result = TypeVar("Result")


def run(command: Command, directory: pathlib.Path = WORK) -> str:
    """Run COMMAND in DIRECTORY, and return all that it printed."""
    done = subprocess.run([str(word) for word in command], cwd=directory, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{done.stdout[-2000:]}")
    return done.stdout


def flags(*options: str) -> list[str]:
    """Return the words of "memprof flags" with OPTIONS."""
    return run(["memprof", "flags", f"--cc={shlex.join(CC)}", *options]).split()


def tool(name: str) -> pathlib.Path:
    """Return the program that make has built from NAME.c in this directory."""
    return pathlib.Path("testsuite/bench", name).resolve()


def together(jobs: Iterable[Callable[[], Result]]) -> list[Result]:
    """Do JOBS, which are not timed, several at a time."""
    with concurrent.futures.ThreadPoolExecutor(JOBS) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def say(message: str) -> None:
    """Print MESSAGE apart from the tables."""
    print(f"bench: {message}", file=sys.stderr, flush=True)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Optional[object]]]) -> None:
    """Print a table in Markdown."""
    rows = list(rows)
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = ("-" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
