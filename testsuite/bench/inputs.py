"""What each real program is given to do, in training and when it is measured.  The two share no data."""
import functools
import json
import pathlib
import sys
from typing import Callable
from xml.sax.saxutils import escape

import debian
import factoring
import redis_client
from builds import Build
from cache import cached, stamp
from harness import HERE, WORK, WORKLOADS, run
from recipes import PYTHON
from timing import Job

# The inputs are made again when one of these changes.
GENERATORS = [HERE / file for file in ("inputs.py", "redis_client.py", "factoring.py")]
LUA_MODULES = pathlib.Path("/usr/share/lua/5.1")


def records(training: bool, count: int) -> list[dict[str, str]]:
    """Return COUNT packages from all over Debian's index.  Every third one belongs to training."""
    share = [record for index, record in enumerate(debian.package_records()) if (index % 3 == 0) == training]
    return [share[index * len(share) // count] for index in range(count)]


def generated(name: str, training: bool, write: Callable[[pathlib.Path], object]) -> pathlib.Path:
    """Return a directory that WRITE has filled."""
    return cached(WORK / "inputs" / name / ("training" if training else "measured"), GENERATORS, write)


def document(name: str, training: bool, text: Callable[[], str]) -> pathlib.Path:
    return generated(name, training, lambda directory: (directory / "input").write_text(text(), encoding="utf-8")) / "input"


def xsltproc(build: Build, training: bool) -> Job:
    def text() -> str:
        elements = ("".join(f"<{key}>{escape(value)}</{key}>" for key, value in record.items())
                    for record in records(training, 8_000 if training else 24_000))
        return "<packages>\n" + "".join(f"<package>{fields}</package>\n" for fields in elements) + "</packages>\n"

    return Job([build.executable, "--nonet", WORKLOADS / "report.xsl", document("xsltproc", training, text)])


def cpython(build: Build, training: bool) -> Job:
    library = debian.source(PYTHON) / "Lib"
    patterns = ["asyncio/*.py", "email/*.py", "xml/*/*.py"] if training else ["[a-p]*.py"]
    return Job([build.executable, "-B", "-S", WORKLOADS / "names.py", *sorted(file for each in patterns for file in library.glob(each))],
               {"PYTHONMALLOC": "malloc", "PYTHONHASHSEED": "0"})


def jq(build: Build, training: bool) -> Job:
    return Job([build.executable, "-f", WORKLOADS / "report.jq",
                document("jq", training, lambda: json.dumps(records(training, 8_000 if training else 20_000)))])


def lua(build: Build, training: bool) -> Job:
    # Luacheck's status says that it has warnings.
    return Job([build.executable, "/usr/bin/luacheck", "--no-config", "--no-color", "--std=min", LUA_MODULES / ("luacheck" if training else "pl")],
               {"LUA_PATH": f"{LUA_MODULES}/?.lua;{LUA_MODULES}/?/init.lua",
                "LUA_CPATH": f"{next(pathlib.Path('/usr/lib').glob('*/lua/5.4'))}/?.so"}, status=1)


def yaml_cpp(build: Build, training: bool) -> Job:
    def text() -> str:
        return "".join("- " + "  ".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in record.items())
                       for record in records(training, 2_000 if training else 5_000))

    return Job([build.executable, document("yaml-cpp", training, text)])


def hunspell(build: Build, training: bool) -> Job:
    def text() -> str:
        files = sorted((debian.source(PYTHON) / "Doc").glob("howto/*.rst" if training else "library/[a-d]*.rst"))
        return "".join(file.read_text(encoding="utf-8") for file in files)

    return Job([build.executable, "-i", "utf-8", "-d", "/usr/share/hunspell/en_US,/usr/share/hunspell/de_DE", "-l",
                document("hunspell", training, text)])


def minisat(build: Build, training: bool) -> Job:
    primes = (100_003, 120_011) if training else (300_007, 400_009)
    # Its status says that there is a solution, which it prints.
    return Job([build.executable, "-verb=0", document("minisat", training, lambda: factoring.dimacs(*primes)), "/dev/stdout"], status=10)


def redis(build: Build, training: bool) -> Job:
    count, visits = (10_000, 30_000) if training else (25_000, 70_000)
    requests = generated("redis", training, lambda directory: redis_client.write_requests(directory, records(training, count), visits))
    return Job([build.executable, "--port", "0", "--unixsocket", redis_client.SOCKET, "--save", "", "--logfile", "/dev/stderr"],
               client=functools.partial(redis_client.run, requests))


def ninja(build: Build, training: bool) -> Job:
    # Ninja's authors measure it with this script, whose projects have the statistics of Chromium's build.
    script = debian.source("ninja-build") / "misc" / "write_fake_manifests.py"
    seed, targets = (1, 500) if training else (2, 1500)
    project = generated("ninja", training, lambda directory: run(
        [sys.executable, "-B", script, f"--seed={seed}", f"--targets={targets}", directory]))
    return Job([build.executable, "-C", project, "-t", "inputs", "all"])


WORK_OF = {"xsltproc": xsltproc, "cpython": cpython, "jq": jq, "lua": lua, "yaml-cpp": yaml_cpp, "hunspell": hunspell,
        "minisat": minisat, "redis": redis, "ninja": ninja}


def job(build: Build, training: bool) -> Job:
    """Return the run of BUILD.  Its executable is not installed, so it must be told where its libraries are."""
    return WORK_OF[build.name](build, training).setting(LD_LIBRARY_PATH=build.library_path)


def key(build: Build, training: bool) -> list[object]:
    """Return what the run of BUILD depends on, apart from our libraries."""
    work = job(build, training)
    directory = WORK / "inputs" / build.name / ("training" if training else "measured")
    paths = {*directory.rglob("*"), *(word for word in work.command if isinstance(word, pathlib.Path))}
    return [stamp(build.directory), *(word for word in work.command if isinstance(word, str)), work.environment,
            *sorted((path for path in paths - {stamp(directory)} if path.is_file()), key=lambda path: (path.name, path))]
