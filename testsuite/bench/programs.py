"""The real programs, from Debian's source packages, and their builds."""
import dataclasses
import pathlib
import shutil
from typing import Sequence

from harness import CC, CXX, HERE, WORK, Command, Word, flags, run

WORKLOADS = HERE / "workloads"
SOURCES = WORK / "sources"


@dataclasses.dataclass
class Program:
    name: str
    files: Sequence[pathlib.Path]
    options: Sequence[str] = ()
    arguments: Sequence[Word] = ()
    # Appended to MEMPROF_OPTIONS in training.
    settings: str = ""

    @property
    def folder(self) -> pathlib.Path:
        (WORK / self.name).mkdir(exist_ok=True)
        return WORK / self.name

    @property
    def is_cxx(self) -> bool:
        return any(file.suffix != ".c" for file in self.files)

    def build(self, variant: str, *options: Word, clang: bool = False) -> Command:
        """Build VARIANT with OPTIONS, and return the command that runs it."""
        compiler = (["clang++-22", "-std=gnu++17"] if self.is_cxx else ["clang-22"]) if clang else CXX if self.is_cxx else CC
        run([*compiler, "-O2", "-w", *self.files, *options, *self.options, "-o", variant], self.folder)
        return [self.folder / variant, *self.arguments]

    def train(self, command: Command, profile: str = "app.memprof") -> pathlib.Path:
        """Run the profiling build COMMAND, and return PROFILE, which is made of it."""
        raw = self.folder / f"{profile}raw"
        run(["env", f"MEMPROF_OPTIONS=path={raw}{self.settings}", *command], self.folder)
        run(["memprof", "merge", "-o", profile, raw], self.folder)
        return self.folder / profile

    def profiling_build(self) -> Command:
        """Return the command of the profiling build, which is made once in a run."""
        if (self.folder / "profiling").exists():
            return [self.folder / "profiling", *self.arguments]
        return self.build("profiling", *flags("--generate"))


def source_package(name: str) -> pathlib.Path:
    """Return the folder of the Debian source package NAME.  apt gets lists of its own for
    this, so that the machine needs no deb-src line and stays as it is."""
    if not (SOURCES / "lists").exists():
        (SOURCES / "lists" / "partial").mkdir(parents=True)
        archives = run(["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main",
                        "Origin: Debian", "Component: main"])
        (SOURCES / "sources.list").write_text("\n".join(sorted(set(archives.splitlines()))) + "\n")
    apt = ["apt-get", "-qq", "-o", f"Dir::Etc::SourceList={SOURCES}/sources.list", "-o", "Dir::Etc::SourceParts=/dev/null",
           "-o", f"Dir::State::Lists={SOURCES}/lists", "-o", f"Dir::Cache={SOURCES}"]
    if not list(SOURCES.glob(f"{name}-*/")):
        run([*apt, "update"], SOURCES)
        run([*apt, "source", name], SOURCES)
    return next(SOURCES.glob(f"{name}-*/"))


def sqlite_folder() -> pathlib.Path:
    """Return a folder with SQLite as one file."""
    package = source_package("sqlite3")
    if not (package / "sqlite3.c").exists():
        run(["./configure", "--disable-tcl"], package)
        run(["make", "sqlite3.c"], package)
    return package


def real_programs() -> list[Program]:
    lua, cjson, pugixml = source_package("lua5.4") / "src", source_package("cjson"), source_package("pugixml") / "src"
    sqlite = sqlite_folder()
    # Debian's Lua includes this for its multiarch paths.
    (lua / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "none"\n')
    return [
        Program("json", [WORKLOADS / "json_driver.cc"]),
        Program("lua", sorted(set(lua.glob("*.c")) - {lua / "luac.c"}), ["-lm"], [WORKLOADS / "lua_workload.lua"]),
        Program("sqlite", [WORKLOADS / "sqlite_driver.c", sqlite / "sqlite3.c"], [f"-I{sqlite}", "-lm"]),
        Program("cjson", [WORKLOADS / "cjson_driver.c", cjson / "cJSON.c"], [f"-I{cjson}", "-lm"]),
        Program("pugixml", [WORKLOADS / "pugixml_driver.cc", pugixml / "pugixml.cpp"], [f"-I{pugixml}"]),
    ]


def clear_builds() -> None:
    """Delete the builds of an earlier run, but not the sources."""
    WORK.mkdir(exist_ok=True)
    for folder in set(WORK.glob("*/")) - {SOURCES}:
        if folder.is_dir():
            shutil.rmtree(folder)
