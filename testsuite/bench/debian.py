"""Source packages and the package index of the Debian release that this machine runs."""
import functools
import pathlib
import platform

from cache import cached
from harness import WORK, run

SOURCES = WORK / "sources"


def apt_get(directory: pathlib.Path) -> list[str]:
    """Return apt-get with its lists in DIRECTORY, so that the machine needs no deb-src line and stays as it is."""
    return ["apt-get", "-qq", "-o", f"Dir::Etc::SourceList={directory}/sources.list", "-o", "Dir::Etc::SourceParts=/dev/null",
            "-o", f"Dir::State::Lists={directory}/lists", "-o", f"Dir::Cache={directory}"]


@functools.cache
def apt_directory() -> pathlib.Path:
    """Return the lists of the release itself.  Unlike its updates, it changes only with a point release."""
    codename = platform.freedesktop_os_release()["VERSION_CODENAME"]

    def update(directory: pathlib.Path) -> None:
        (directory / "lists" / "partial").mkdir(parents=True)
        archive = run(["apt-get", "-qq", "indextargets", "--format", "$(REPO_URI) $(RELEASE) main",
                       "Origin: Debian", f"Codename: {codename}", "Component: main"]).partition("\n")[0]
        if not archive:
            raise SystemExit(f"apt knows no archive of Debian {codename}; run apt-get update")
        (directory / "sources.list").write_text(f"deb {archive}\ndeb-src {archive}\n")
        run([*apt_get(directory), "--error-on=any", "update"])

    return cached(SOURCES / "apt", [codename], update)


def source(package: str, patches: bool = True, autoreconf: bool = False) -> pathlib.Path:
    """Return the source tree of PACKAGE, with or without Debian's PATCHES."""
    def fetch(directory: pathlib.Path) -> None:
        run([*apt_get(apt_directory()), "source", "--download-only", package], directory)
        run(["dpkg-source", *([] if patches else ["--skip-patches"]), "-x", *directory.glob("*.dsc"), "tree"], directory)
        if autoreconf:
            run(["autoreconf", "-fi"], directory / "tree")

    return cached(SOURCES / package, [package, patches, autoreconf], fetch) / "tree"


def description(tree: pathlib.Path) -> pathlib.Path:
    """Return the file that has the version and the checksums of the source TREE."""
    return next(tree.parent.glob("*.dsc"))


@functools.cache
def package_records() -> list[dict[str, str]]:
    """Return the fields of each binary package in the release."""
    index = run([*apt_get(apt_directory()), "indextargets", "--format", "$(FILENAME)", "Identifier: Packages"]).split()[0]
    paragraphs = run(["/usr/lib/apt/apt-helper", "cat-file", index]).replace("\n ", " ").strip().split("\n\n")
    return [{key: value.strip() for key, _, value in (line.partition(":") for line in paragraph.split("\n"))}
            for paragraph in paragraphs]
