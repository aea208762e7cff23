"""Run the real programs' own test suites in their plain, profiling and hinted builds, in one whose
marks and heaps are chosen at random, and in one with a prefetch at every load that may have one.  .ci/own-tests calls this."""
import dataclasses
import os
import pathlib
import re
import shlex
import sys
import tempfile
from typing import Callable

import builds
import training
from harness import WORK, print_table, run
from recipes import MAKE, chosen

SEED = int(os.environ.get("SEED") or 1)

# The result of each test, by its name.
Results = dict[str, str]


@dataclasses.dataclass(frozen=True)
class Suite:
    # Like a recipe's, and run after it.  None may use the network.
    script: str
    parse: Callable[[str], Results]
    # With fewer tests that pass, the suite has not really run.
    minimum: int


def automake_results(log: str) -> Results:
    return {name: result for result, name in re.findall(r"^(PASS|FAIL|XFAIL|XPASS|SKIP|ERROR): (.+)$", log, re.M)}


def jq_results(log: str) -> Results:
    """Jq names each test, and then says nothing unless it fails."""
    tests = re.split(r"^Testing ", log, flags=re.M)[1:]
    return {**{f"{number} {test.splitlines()[0]}": "FAIL" if "\n***" in test else "PASS" for number, test in enumerate(tests)},
            **automake_results(log)}


SUITES = {
    # Its tests of the manual's examples need Ruby.
    "jq": Suite(f"""
        cd jq
        {MAKE} check TESTS="tests/jqtest tests/onigtest tests/shtest" || :
        cat tests/jqtest.log tests/onigtest.log""", jq_results, 300),
    "hunspell": Suite(f"""
        cd hunspell
        {MAKE} -C src/tools analyze
        {MAKE} -C tests check""", automake_results, 100),
    # Libxslt's Makefiles print only the differences, so this compares each result with the expected one itself.
    "xsltproc": Suite("""
        xsltproc=$PWD/libxslt/xsltproc/.libs/xsltproc
        for sheet in "$PWD"/libxslt/tests/REC/*.xsl "$PWD"/libxslt/tests/general/*.xsl "$PWD"/libxslt/tests/exslt/*/*.xsl; do
          cd "${sheet%/*}"
          name=$(basename "$sheet" .xsl)
          input=$name.xml
          [ -f "$input" ] || input=../docs/$name.xml
          [ -f "$input" ] && [ -f "$name.out" ] || continue
          status=0
          "$xsltproc" --nonet "./$name.xsl" "$input" >"$name.res" || status=$?
          result=FAIL
          [ $status -lt 128 ] || result=ERROR
          [ $result = ERROR ] || ! cmp -s "$name.out" "$name.res" || result=PASS
          printf '\\n%s: %s\\n' $result "${sheet#*/libxslt/tests/}"
        done""", automake_results, 300),
}


def results(build: builds.Build) -> Results:
    """Run the suite in a copy of BUILD, so that what it leaves behind changes no later run."""
    suite, log = SUITES[build.name], build.directory / "tests.log"
    with tempfile.TemporaryDirectory(dir=WORK) as directory:
        run(["cp", "-a", f"{build.directory}/.", directory])
        copy = dataclasses.replace(build, directory=pathlib.Path(directory))
        # The status is left alone, since a test that fails in every build is no fault of ours.
        copy.shell(f"export LD_LIBRARY_PATH={shlex.quote(copy.library_path)}\n{suite.script}", log)
    return suite.parse(log.read_text(errors="replace"))


def main() -> None:
    WORK.mkdir(exist_ok=True)
    rows, faults = [], []
    for name in chosen(list(SUITES)):
        variants = [builds.plain(name), builds.profiling(name), builds.hinted(name, training.profile(name)),
                    builds.hinted(name, training.random_profile(name, SEED), "random"),
                    builds.hinted(name, training.profile(name), "prefetch-all", ["-fplugin-arg-memprof-prefetch-all"])]
        plain, *others = found = [results(build) for build in variants]
        passed = [list(each.values()).count("PASS") for each in found]
        rows.append([name, len(plain), *passed])
        if passed[0] < SUITES[name].minimum:
            faults.append(f"{name}: only {passed[0]} tests pass; see {variants[0].directory}/tests.log")
        for build, other in zip(variants[1:], others):
            faults += [f"{name}: {test}: {plain.get(test, 'not run')} when plain, but {other.get(test, 'not run')} in {build.directory}"
                       for test in sorted({*plain, *other}) if plain.get(test) != other.get(test)]
    print_table("The programs' own tests",
                ["program", "tests", "pass when plain", "when profiling", "when hinted", f"with random rule {SEED}", "with all prefetches"], rows)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
