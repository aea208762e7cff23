"""The plain, profiling and hinted builds of the real programs, which are kept between runs."""
import dataclasses
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys
from typing import Sequence

import debian
from cache import cached
from harness import CC, CXX, JOBS, WORK, flags, run
from recipes import RECIPES, Recipe

LTO = os.environ.get("LTO") != "0"
# Builds with and without -flto are kept side by side.
SUFFIX = "-lto" if LTO else ""
NO_PREFETCHES = "-fplugin-arg-memprof-prefetch=0"



@dataclasses.dataclass(frozen=True)
class Build:
    name: str
    directory: pathlib.Path
    variables: dict[str, str]

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.name]

    @property
    def executable(self) -> pathlib.Path:
        return self.directory / self.recipe.executable

    @property
    def libraries(self) -> list[pathlib.Path]:
        return [next(self.directory.glob(pattern)).resolve() for pattern in self.recipe.libraries]

    @property
    def library_path(self) -> str:
        return ":".join(str(library.parent) for library in self.libraries)

    @property
    def seconds(self) -> float:
        """The CPU time that the build took."""
        return sum(map(float, (self.directory / "time.txt").read_text().split()))

    @property
    def remarks(self) -> pathlib.Path:
        return self.directory / "remarks.log"

    def text_bytes(self) -> int:
        modules = [file for pattern in self.recipe.modules for file in self.directory.glob(pattern)]
        return sum(map(int, re.findall(r"^\.text +(\d+)", run(["size", "-A", self.executable, *self.libraries, *modules]), re.M)))

    def shell(self, script: str, log: pathlib.Path, wrapper: Sequence[str] = ()) -> int:
        """Run SCRIPT in the build's directory with the variables of a recipe, and return its status."""
        # Nothing else is inherited, since the make that runs us would pass its variables on.
        environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "MAKEFLAGS": f"-j{JOBS}", **self.variables,
                       "flags": str(self.directory / "memprof.flags"),
                       # A build may run the programs that it makes.
                       "MEMPROF_OPTIONS": f"path={self.directory}/unused.memprofraw",
                       # Some builds ask git for their version, and would find our repository.
                       "GIT_CEILING_DIRECTORIES": str(self.directory)}
        with log.open("w") as stream:
            return subprocess.run(["nice", *wrapper, "sh", "-ec", script], cwd=self.directory, env=environment,
                                  stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, check=False).returncode


def command() -> pathlib.Path:
    return pathlib.Path(shutil.which("memprof") or sys.exit("there is no memprof in PATH"))


def installed(pattern: str) -> list[pathlib.Path]:
    """Return the files that match PATTERN in the library directory of the memprof in PATH."""
    specs = next(word for word in flags() if word.startswith("-specs=")).removeprefix("-specs=")
    return sorted(file for file in pathlib.Path(specs).parent.parent.glob(pattern) if file.is_file())


def compile_time_files() -> list[pathlib.Path]:
    """Return the plugin, the specs and the header.  The libraries are loaded at each run, so they need no new build."""
    return [*installed("memprof/**/*"), command().parent.parent / "include" / "memprof.h"]


def build(name: str, variant: str, words: Sequence[str] = (), lto: bool = False, clang: bool = False,
          files: Sequence[pathlib.Path] = (), script: str = "") -> Build:
    """Return VARIANT of the program NAME, which is built with the flags WORDS and depends on FILES."""
    recipe = RECIPES[name]
    script = script or recipe.script
    trees = [debian.source(package, recipe.debian_patches, recipe.autoreconf) for package in recipe.packages]
    cc, cxx = (["clang-22"], ["clang++-22"]) if clang else (CC, CXX)
    result = Build(name, WORK / "programs" / name / variant,
                   {"cc": shlex.join(cc), "cxx": shlex.join(cxx), "ar": "gcc-ar", "ranlib": "gcc-ranlib",
                    "optimize": "-O2 -flto" if lto else "-O2", "ipo": "ON" if lto else "OFF"})

    def make(directory: pathlib.Path) -> None:
        for package, tree in zip(recipe.packages, trees):
            run(["cp", "-a", tree, directory / package])
        (directory / "memprof.flags").write_text(" ".join(words) + "\n")
        log = directory / "build.log"
        if result.shell(script, log, ["/usr/bin/time", "-o", "time.txt", "-f", "%U %S"]):
            sys.exit(f"the {variant} build of {name} failed; see {log}")
        with log.open(errors="replace") as lines:
            result.remarks.write_text("".join(line for line in lines if " memprof: " in line))

    cached(result.directory, [script.split(), result.variables, run([*cc, "--version"]), run([*cxx, "--version"]),
                              *map(debian.description, trees), *words, *files], make)
    return result


def plain(name: str) -> Build:
    return build(name, f"plain{SUFFIX}", lto=LTO)


def profiling(name: str) -> Build:
    return build(name, "profiling", flags("--generate"), files=compile_time_files())


def hinted(name: str, profile: pathlib.Path, variant: str = "hinted", words: Sequence[str] = ()) -> Build:
    return build(name, f"{variant}{SUFFIX}", [*flags(f"--use={profile}"), "-fopt-info-optimized-missed", *words], LTO, files=compile_time_files())


def without_prefetches(name: str, profile: pathlib.Path) -> Build:
    return hinted(name, profile, "no-prefetch", [NO_PREFETCHES])


def with_pgo(name: str, variant: str, counts: pathlib.Path, words: Sequence[str] = (), action: str = "use") -> Build:
    """Return a build for which GCC's own profile is in the directory COUNTS.  ACTION is "generate" or "use"."""
    variant = f"{variant}-pgo{SUFFIX}"
    return build(name, variant, [f"-fprofile-{action}={counts}", f"-fprofile-prefix-path={WORK / 'programs' / name / variant}", *words],
                 LTO, files=compile_time_files() if words else ())


def with_own_allocator(name: str) -> Build:
    return build(name, f"own-allocator{SUFFIX}", lto=LTO, script=RECIPES[name].own_allocator)


def audited(name: str, profile: pathlib.Path) -> Build:
    return build(name, f"audit{SUFFIX}", flags("--generate", f"--use={profile}"), LTO, files=compile_time_files())
