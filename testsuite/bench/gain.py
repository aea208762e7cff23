"""What hints gain, and what the allocator costs."""
import functools
import os
import pathlib
import re
import signal
import subprocess
import time
from typing import Iterator, Optional

from harness import CC, HERE, ROOT, ROUNDS, WORK, Command, flags, measure, print_table, run, together
from programs import WORKLOADS, Program, real_programs

JEMALLOC = ["-Wl,--no-as-needed", "-ljemalloc"]


def same_pages() -> str:
    """Return the setting that preloads jemalloc with our huge pages and nothing else."""
    library = WORK / "same-pages.so"
    parts = [ROOT / "runtime" / name for name in ("allocator/huge-pages.c", "allocator/settings.c", "settings.c", "text.c")]
    run([*CC, "-O2", "-fPIC", "-shared", "-D_GNU_SOURCE", f"-I{ROOT}", HERE / "same-pages.c", *parts, "-ljemalloc", "-o", library])
    return f"LD_PRELOAD=libjemalloc.so.2:{library}"


def touched_megabytes(command: Command, folder: pathlib.Path, seconds: float) -> Optional[float]:
    """Return the memory that COMMAND, which takes about SECONDS, touches from 55% to 75% of
    its run.  The kernel's referenced bits tell, so a huge page counts whole."""
    with subprocess.Popen([str(word) for word in command], cwd=folder, stdout=subprocess.DEVNULL) as process:
        proc = pathlib.Path(f"/proc/{process.pid}")
        time.sleep(0.55 * seconds)
        (proc / "clear_refs").write_text("1")
        # This one also flushes the TLB, without which hot pages would not be marked again.
        (proc / "clear_refs").write_text("4")
        time.sleep(0.2 * seconds)
        os.kill(process.pid, signal.SIGSTOP)
        found = re.search(r"Referenced: +(\d+)", (proc / "smaps_rollup").read_text()) if process.poll() is None else None
        process.kill()
    return int(found[1]) / 1024 if found else None


def text_bytes(command: Command) -> int:
    return int(re.findall(r"^\.text +(\d+)", run(["size", "-A", command[0]]), re.M)[0])


def build_variants(program: Program) -> dict[str, Command]:
    """Return PROGRAM on each allocator, all built with LTO."""
    profile = program.train(program.profiling_build())
    plain, ours = together([functools.partial(program.build, "lto", "-flto"),
                            functools.partial(program.build, "hinted", "-flto", *flags(f"--use={profile}"))])
    return {"glibc": plain, "jemalloc": ["env", "LD_PRELOAD=libjemalloc.so.2", *plain],
            "same pages": ["env", same_pages(), *plain], "ours": ours}


def cold_share(profile: pathlib.Path, *options: str) -> tuple[int, str]:
    """Return the cold bytes of PROFILE under OPTIONS, and their percentage of the accesses."""
    size, share = re.findall(r"^Cold: .* (\d+) bytes .* \(([\d.]+)%\)$", run(["memprof", "show", "--top=1", *options, profile]), re.M)[0]
    return int(size), share


def hint_row(program: Program, commands: dict[str, Command]) -> list[object]:
    wanted, share = cold_share(program.folder / "app.memprof")
    got = re.findall(r"cold: \d+ allocations, (\d+) bytes", run(["env", "MEMPROF_ALLOC_OPTIONS=stats=1", *commands["ours"]], program.folder))[0]
    before, after = text_bytes(commands["glibc"]), text_bytes(commands["ours"])
    return [program.name, wanted / 1e6, int(got) / 1e6, share, (after - before) / 1024, 100 * (after - before) / before]


def allocator_rows(program: Program, commands: dict[str, Command]) -> Iterator[list[Optional[object]]]:
    costs = measure(commands, program.folder)
    assert len({cost.output for cost in costs.values()}) == 1, f"the builds of {program.name} disagree"
    for name, cost in costs.items():
        yield [program.name, name, cost.seconds, cost.seconds / costs["same pages"].seconds, cost.megabytes,
               touched_megabytes(commands[name], program.folder, cost.seconds)]


def real() -> None:
    built = [(program, build_variants(program)) for program in real_programs()]
    print_table("What reaches the cold heap, and what it costs in code",
                ["workload", "cold MB in the profile", "in the cold heap", "% of accesses", "text KiB added", "% added"],
                (hint_row(*each) for each in built))
    print_table("Real programs on each allocator",
                ["workload", "allocator", "s", "over same pages", "peak MiB", "steady-phase MiB"],
                (row for each in built for row in allocator_rows(*each)))


def budgets() -> None:
    percents = ["0.5", "1", "2", "3", "5"]
    rows = []
    for program in real_programs():
        profile = program.train(program.profiling_build())
        found = [cold_share(profile, f"--cold-budget={percent}") for percent in percents]
        rows.append([program.name, *(f"{size / 1e6:.1f} ({share}%)" for size, share in found)])
    print_table("Cold MB, and their share of all accesses, by cold-budget", ["workload", *percents], rows)


def chase() -> None:
    example = Program("example", sorted((ROOT / "docs" / "example").glob("*.cc")))
    commands = build_variants(example)
    rows = []
    for sessions in ("20000", "200000", "800000"):
        samples = [{name: re.findall(r"([\d.]+) ns .* (\d+) pages; (\d+) would do", run([*command, sessions], example.folder))[0]
                    for name, command in commands.items()} for _ in range(ROUNDS)]
        steps = {name: min(float(sample[name][0]) for sample in samples) for name in commands}
        _, pages, fewest = samples[0]["ours"]
        rows.append([sessions, *steps.values(), steps["same pages"] / steps["ours"], int(pages) / int(fewest)])
    print_table("The example: ns a step of a shuffled chase over hot objects that were allocated among cold ones",
                ["hot objects", *commands, "gain", "our hot pages over the fewest"], rows)


def pairs() -> None:
    program = Program("pairs", [WORKLOADS / "pairs.cc"], ["-fno-builtin"])
    jemalloc, ours = program.build("jemalloc", *JEMALLOC), program.build("ours", "-DHINTED", *flags())
    rows = []
    for function in ("malloc", "new"):
        costs = measure({"jemalloc": [*jemalloc, function],
                         **{hint: [*ours, function + hint] for hint in ("", "-notcold", "-cold")}})
        base = costs.pop("jemalloc").seconds
        rows.append([function, base * 1e9 / 64e6, *(cost.seconds / base for cost in costs.values())])
    print_table("An allocation and its release, over jemalloc's", ["function", "jemalloc ns", "unhinted", "notcold", "cold"], rows)
