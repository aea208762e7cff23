"""What each real program is given to do.  Training shares no data with the inputs that are measured."""
import enum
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


class Input(enum.Enum):
    TRAINING = "training"
    SMALL = "small"
    # This one has a heap of 200 MB or more.
    LARGE = "large"

    def choose(self, training: int, small: int, large: int) -> int:
        return {Input.TRAINING: training, Input.SMALL: small, Input.LARGE: large}[self]


# A dictionary has no larger form, and a SAT problem of that size would not end.
WITHOUT_LARGE_INPUT = ("hunspell", "minisat")


def records(size: Input, count: int) -> list[dict[str, str]]:
    """Return COUNT packages from all over Debian's index.  Every sixth one belongs to training."""
    share = [record for index, record in enumerate(debian.package_records()) if (index % 6 == 0) == (size is Input.TRAINING)]
    return [share[index * len(share) // count] for index in range(count)]


def generated(name: str, size: Input, write: Callable[[pathlib.Path], object]) -> pathlib.Path:
    """Return a directory that WRITE has filled."""
    return cached(WORK / "inputs" / name / size.value, GENERATORS, write)


def document(name: str, size: Input, text: Callable[[], str]) -> pathlib.Path:
    return generated(name, size, lambda directory: (directory / "input").write_text(text(), encoding="utf-8")) / "input"


def files(package: str, *patterns: str) -> list[pathlib.Path]:
    return sorted(file for pattern in patterns for file in debian.source(package).glob(pattern))


def index_as_xml(name: str, size: Input, count: int) -> pathlib.Path:
    def text() -> str:
        elements = ("".join(f"<{key}>{escape(value)}</{key}>" for key, value in record.items()) for record in records(size, count))
        return "<packages>\n" + "".join(f"<package>{fields}</package>\n" for fields in elements) + "</packages>\n"

    return document(name, size, text)


def xsltproc(build: Build, size: Input) -> Job:
    return Job([build.executable, "--nonet", WORKLOADS / "report.xsl",
                index_as_xml("xsltproc", size, size.choose(8_000, 24_000, 52_000))])


def cpython(build: Build, size: Input) -> Job:
    patterns = {Input.TRAINING: ["Lib/asyncio/*.py", "Lib/email/*.py", "Lib/xml/*/*.py"], Input.SMALL: ["Lib/[a-p]*.py"],
                Input.LARGE: ["Lib/*.py", "Lib/test/test_[ab]*.py"]}
    return Job([build.executable, "-B", "-S", WORKLOADS / "names.py", *files(PYTHON, *patterns[size])],
               {"PYTHONMALLOC": "malloc", "PYTHONHASHSEED": "0"})


def jq(build: Build, size: Input) -> Job:
    return Job([build.executable, "-f", WORKLOADS / "report.jq",
                document("jq", size, lambda: json.dumps(records(size, size.choose(8_000, 20_000, 52_000))))])


def lua_index(size: Input) -> pathlib.Path:
    return document("lua", size, lambda: "".join("".join(f"{key}: {value}\n" for key, value in record.items()) + "\n"
                                                 for record in records(size, size.choose(6_000, 0, 52_000))))


def lua(build: Build, size: Input) -> Job:
    """Luacheck has no large input, so a script of ours takes its place.  Training runs both."""
    report = ["-e", f"assert(loadfile('{WORKLOADS / 'report.lua'}'))('{lua_index(size)}')"] if size is not Input.SMALL else []
    if size is Input.LARGE:
        return Job([build.executable, *report])
    # Luacheck's status says that it has warnings.
    return Job([build.executable, *report, "/usr/bin/luacheck", "--no-config", "--no-color", "--std=min",
                LUA_MODULES / ("luacheck" if size is Input.TRAINING else "pl")],
               {"LUA_PATH": f"{LUA_MODULES}/?.lua;{LUA_MODULES}/?/init.lua",
                "LUA_CPATH": f"{next(pathlib.Path('/usr/lib').glob('*/lua/5.4'))}/?.so"}, status=1)


def yaml_cpp(build: Build, size: Input) -> Job:
    def text() -> str:
        return "".join("- " + "  ".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in record.items())
                       for record in records(size, size.choose(2_000, 5_000, 16_000)))

    return Job([build.executable, document("yaml-cpp", size, text)])


def joined(name: str, size: Input, package: str, *patterns: str) -> pathlib.Path:
    return document(name, size, lambda: "".join(file.read_text(encoding="utf-8") for file in files(package, *patterns)))


def hunspell(build: Build, size: Input) -> Job:
    return Job([build.executable, "-i", "utf-8", "-d", "/usr/share/hunspell/en_US,/usr/share/hunspell/de_DE", "-l",
                joined("hunspell", size, PYTHON, "Doc/howto/*.rst" if size is Input.TRAINING else "Doc/library/[a-d]*.rst")])


def minisat(build: Build, size: Input) -> Job:
    primes = (100_003, 120_011) if size is Input.TRAINING else (300_007, 400_009)
    # Its status says that there is a solution, which it prints.
    return Job([build.executable, "-verb=0", document("minisat", size, lambda: factoring.dimacs(*primes)), "/dev/stdout"], status=10)


def redis_job(build: Build, requests: pathlib.Path) -> Job:
    return Job([build.executable, "--port", "0", "--unixsocket", redis_client.SOCKET, "--save", "", "--logfile", "/dev/stderr"],
               client=functools.partial(redis_client.run, requests))


def redis(build: Build, size: Input) -> Job:
    def catalogue() -> list[dict[str, str]]:
        packages = records(size, size.choose(10_000, 25_000, 40_000))
        return packages + [{**each, "Package": f"{each['Package']}:arm64"} for each in packages if size is Input.LARGE]

    return redis_job(build, generated("redis", size, lambda directory: redis_client.write_requests(
        directory, catalogue(), size.choose(30_000, 70_000, 70_000))))


def ninja(build: Build, size: Input) -> Job:
    # Ninja's authors measure it with this script, whose projects have the statistics of Chromium's build.
    script = debian.source("ninja-build") / "misc" / "write_fake_manifests.py"
    project = generated("ninja", size, lambda directory: run(
        [sys.executable, "-B", script, f"--seed={size.choose(1, 2, 3)}", f"--targets={size.choose(500, 1500, 3500)}", directory]))
    return Job([build.executable, "-C", project, "-t", "inputs", "all"])


def xerces(build: Build, size: Input) -> Job:
    return Job([build.executable, "-v=never", "-wfpp=on", index_as_xml("xerces", size, size.choose(5_000, 10_000, 28_000))])


def leveldb(build: Build, size: Input, benchmarks: str = "fillrandom,readrandom,readhot") -> Job:
    """Each of four threads writes or reads so many keys.  The output has times, so it is dropped."""
    count = size.choose(30_000, 100_000, 250_000)
    return Job(["sh", "-c", 'exec "$@" >/dev/null', "sh", build.executable, "--db=db", "--threads=4", f"--num={count}",
                "--cache_size=400000000", "--bloom_bits=10", f"--benchmarks={benchmarks}"])


WORK_OF: dict[str, Callable[[Build, Input], Job]] = {
    "xsltproc": xsltproc, "cpython": cpython, "jq": jq, "lua": lua, "yaml-cpp": yaml_cpp, "hunspell": hunspell,
    "minisat": minisat, "redis": redis, "ninja": ninja, "xerces": xerces, "leveldb": leveldb}


def job(build: Build, size: Input) -> Job:
    """Return the run of BUILD.  Its executable is not installed, so it must be told where its libraries are."""
    return WORK_OF[build.name](build, size).setting(LD_LIBRARY_PATH=build.library_path)


def key(build: Build, size: Input) -> list[object]:
    """Return what the run of BUILD depends on, apart from our libraries."""
    work = job(build, size)
    directory = WORK / "inputs" / build.name / size.value
    paths = {*directory.rglob("*"), *(word for word in work.command if isinstance(word, pathlib.Path))}
    return [stamp(build.directory), *(word for word in work.command if isinstance(word, str)), work.environment,
            *sorted((path for path in paths - {stamp(directory)} if path.is_file()), key=lambda path: (path.name, path))]
