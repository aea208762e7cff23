"""The allocators that are preloaded into a plain build, and the proof that a run uses what it should."""
import functools
import pathlib
import re
import shutil
import subprocess
import sys
from typing import Optional, Sequence

from builds import installed
from cache import cached
from harness import CC, HERE, WORK, run, say
from timing import Job


def jemalloc() -> Optional[pathlib.Path]:
    library = pathlib.Path(run([*CC, "-print-file-name=libjemalloc.so.2"]).strip())
    if not library.is_absolute():
        say("skipping jemalloc, which is not installed")
        return None
    return library.resolve()


def install_mimalloc(directory: pathlib.Path) -> None:
    if not shutil.which("micromamba"):
        sys.exit("there is no micromamba to install it")
    run(["micromamba", "create", "--quiet", "--yes", "--prefix", directory / "prefix", "--override-channels",
         "--channel", "conda-forge", "--no-deps", "mimalloc=3"])


def mimalloc() -> Optional[pathlib.Path]:
    try:
        prefix = cached(WORK / "mimalloc" / "package", ["mimalloc=3"], install_mimalloc) / "prefix"
    except SystemExit as failure:
        say(f"skipping mimalloc: {failure}")
        return None
    source = HERE / "mimalloc-override.c"
    return cached(WORK / "mimalloc" / "override", [source], lambda directory: run(
        [*CC, "-O2", "-fPIC", "-fno-plt", "-shared", "-D_GNU_SOURCE", f"-I{prefix}/include", source,
         f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lmimalloc", "-o", "override.so"], directory)) / "override.so"


def ours() -> pathlib.Path:
    return installed("libmemprof-alloc.so")[0].resolve()


@functools.cache
def peers() -> dict[str, dict[str, str]]:
    """Return the environment that selects each of the other allocators that can be had."""
    found: dict[str, tuple[Optional[pathlib.Path], dict[str, str]]] = {
        "jemalloc": (jemalloc(), {"MALLOC_CONF": "thp:always"}), "mimalloc": (mimalloc(), {})}
    return {name: {"LD_PRELOAD": str(library), **settings} for name, (library, settings) in found.items() if library}


def check_bindings(job: Job, allocator: str, libraries: Sequence[pathlib.Path]) -> None:
    """Stop unless JOB loads the LIBRARIES and takes malloc and free from the file named ALLOCATOR.
    The dynamic linker would go on without a library that it cannot preload, or with the system's copy of one."""
    trace = subprocess.run([job.command[0]], capture_output=True, text=True, check=True,
                           env={**job.environment, "LD_TRACE_LOADED_OBJECTS": "1", "LD_WARN": "1", "LD_BIND_NOW": "1", "LD_DEBUG": "bindings"})
    owners = {pathlib.Path(file).resolve().name for file in re.findall(r" to (\S+) \[\d+\]: normal symbol `(?:malloc|free)'", trace.stderr)}
    if owners != {allocator}:
        sys.exit(f"{job.command[0]} takes malloc and free from {sorted(owners)}, and should from {allocator}")
    loaded = {pathlib.Path(file).resolve() for file in re.findall(r"=> (/\S+)", trace.stdout)}
    for library in set(libraries) - loaded:
        sys.exit(f"{job.command[0]} does not load {library}")
