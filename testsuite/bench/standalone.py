"""Small programs of ours, which one command builds."""
import dataclasses
import pathlib
from typing import Sequence

import training
from harness import CC, CXX, WORK, Command, Word, flags, run
from timing import Job


@dataclasses.dataclass
class Program:
    name: str
    files: Sequence[pathlib.Path]
    options: Sequence[str] = ()

    @property
    def directory(self) -> pathlib.Path:
        path = WORK / "standalone" / self.name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def build(self, variant: str, *options: Word, clang: bool = False) -> Command:
        """Build VARIANT with OPTIONS, and return the command that runs it."""
        is_cxx = any(file.suffix != ".c" for file in self.files)
        compiler = (["clang++-22", "-std=gnu++17"] if is_cxx else ["clang-22"]) if clang else CXX if is_cxx else CC
        run([*compiler, "-O2", "-w", *self.files, *options, *self.options, "-o", variant], self.directory)
        return [self.directory / variant]

    def train(self) -> pathlib.Path:
        """Make and run the profiling build, and return its profile."""
        return training.train(Job(self.build("profiling", *flags("--generate"))), self.directory)
