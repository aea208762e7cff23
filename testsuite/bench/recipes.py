"""How each real program is built: by its own build system, with the manual's recipe."""
import dataclasses
import os
import sys
from typing import Sequence


@dataclasses.dataclass(frozen=True)
class Recipe:
    # Debian's source packages.  The script finds each under its name.
    packages: Sequence[str]
    # For the shell.  $cc and $cxx are the compilers, $optimize is -O2 with or without -flto, $ipo
    # says the same as ON or OFF, and the file $flags has the output of "memprof flags", or nothing.
    script: str
    executable: str
    # Patterns for the shared libraries that the executable needs, and for those that it may open.
    libraries: Sequence[str] = ()
    modules: Sequence[str] = ()
    autoreconf: bool = False
    debian_patches: bool = True
    # The script for the program with the allocator that it comes with, if that takes another build.
    own_allocator: str = ""


CONFIGURE = './configure CC="$cc" CXX="$cxx" AR="$ar" RANLIB="$ranlib" CFLAGS="$optimize" CXXFLAGS="$optimize"'
MAKE = 'make CC="$cc @$flags" CXX="$cxx @$flags"'
CMAKE = ('CC=$cc CXX=$cxx CFLAGS=$(cat "$flags") CXXFLAGS=$(cat "$flags") cmake -B build -DCMAKE_BUILD_TYPE=Release'
         ' -DCMAKE_POLICY_DEFAULT_CMP0069=NEW -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=$ipo')
PYTHON = f"python3.{sys.version_info.minor}"

# Each makes only the executable that is measured: the link of another would add remarks of its own.
RECIPES = {
    "xsltproc": Recipe(["libxml2", "libxslt"], f"""
        cd libxml2
        {CONFIGURE} --disable-static --without-python --without-icu --without-lzma
        {MAKE} libxml2.la
        cd ../libxslt
        {CONFIGURE} --disable-static --without-python --without-crypto \\
          LIBXML_CFLAGS="-I$PWD/../libxml2/include" LIBXML_LIBS="$PWD/../libxml2/libxml2.la"
        for part in libxslt libexslt xsltproc; do {MAKE} -C $part; done""",
        "libxslt/xsltproc/.libs/xsltproc",
        ["libxml2/.libs/libxml2.so", "libxslt/libxslt/.libs/libxslt.so", "libxslt/libexslt/.libs/libexslt.so"], autoreconf=True),
    # As in a cross build, the installed Python freezes the modules.  That saves two links of the interpreter.
    # One of configure's tests reads an object file, and finds no answer there under -flto.
    "cpython": Recipe([PYTHON], f"""
        mv {PYTHON} cpython
        cd cpython
        {CONFIGURE} OPT="-DNDEBUG -fwrapv" --without-ensurepip --disable-test-modules ax_cv_c_float_words_bigendian=no
        freeze="{PYTHON} Programs/_freeze_module.py"
        {MAKE} PYTHON_FOR_FREEZE={PYTHON} FREEZE_MODULE_BOOTSTRAP="$freeze" FREEZE_MODULE="$freeze" \\
          FREEZE_MODULE_BOOTSTRAP_DEPS= FREEZE_MODULE_DEPS= python sharedmods""",
        "cpython/python", modules=["cpython/build/lib.*/*.so"]),
    "jq": Recipe(["jq"], f"""
        cd jq
        {CONFIGURE} --disable-static --disable-maintainer-mode --disable-docs --disable-valgrind
        {MAKE}""",
        "jq/.libs/jq", ["jq/.libs/libjq.so"], autoreconf=True),
    # Debian's patches replace Lua's Makefile with one that only debian/rules can drive.
    "lua": Recipe(["lua5.4"], f"""
        {MAKE} -C lua5.4/src AR="$ar rc" RANLIB="$ranlib" MYCFLAGS="$optimize" \\
          SYSCFLAGS=-DLUA_USE_LINUX SYSLIBS="-Wl,-E -ldl" lua""",
        "lua5.4/src/lua", debian_patches=False),
    "yaml-cpp": Recipe(["yaml-cpp"], f"""
        {CMAKE} -S yaml-cpp -DYAML_BUILD_SHARED_LIBS=ON -DYAML_CPP_BUILD_TESTS=OFF
        cmake --build build --target yaml-cpp-parse""",
        "build/util/parse", ["build/libyaml-cpp.so"]),
    "hunspell": Recipe(["hunspell"], f"""
        cd hunspell
        {CONFIGURE} --disable-static --disable-nls
        {MAKE} -C src/hunspell
        {MAKE} -C src/parsers libparsers.a
        {MAKE} -C src/tools hunspell""",
        "hunspell/src/tools/.libs/hunspell", ["hunspell/src/hunspell/.libs/libhunspell-*.so"], autoreconf=True),
    # Its release target links statically, so that no other allocator could be preloaded.
    # Its Makefile would link the library twice at once.
    "minisat": Recipe(["minisat2"], f"""
        {MAKE} -j1 -C minisat2 CXXFLAGS="$optimize" lsh sh""",
        "minisat2/build/dynamic/bin/minisat", ["minisat2/build/dynamic/lib/libminisat.so"]),
    # Without its jemalloc, so that each allocator can be tried.
    "redis": Recipe(["redis"], f"""
        {MAKE} -C redis/src MALLOC=libc OPTIMIZATION="$optimize" DEBUG= redis-server""",
        "redis/src/redis-server", own_allocator=f"""
        {MAKE} -C redis/src MALLOC=jemalloc USE_SYSTEM_JEMALLOC=yes OPTIMIZATION="$optimize" DEBUG= redis-server"""),
    # Not by its CMakeLists.txt, which turns on -flto whatever it is asked.
    "ninja": Recipe(["ninja-build"], """
        cd ninja-build
        CXX="$cxx @$flags" AR=$ar CXXFLAGS="$optimize -g0" python3 configure.py
        ninja $MAKEFLAGS ninja""",
        "ninja-build/ninja"),
        "xerces": Recipe(["xerces-c"], f"""
        {CMAKE} -S xerces-c -Dnetwork=OFF -Dtranscoder=iconv -Dmessage-loader=inmemory
        cmake --build build --target DOMPrint""",
        "build/samples/DOMPrint", ["build/src/libxerces-c-*.so"]),
# Without snappy it would read through mmap, and keep a small heap.
    "leveldb": Recipe(["leveldb"], f"""
        {CMAKE} -S leveldb -DCMAKE_CXX_STANDARD=14 -DLEVELDB_BUILD_TESTS=OFF -DHAVE_SQLITE3=0 -DHAVE_TCMALLOC=0
        cmake --build build --target db_bench""",
        "build/db_bench"),
}
# The others need both cores for a run, so they have a benchmark of their own.
SINGLE_THREADED = tuple(name for name in RECIPES if name != "leveldb")


def chosen(default: Sequence[str] = SINGLE_THREADED) -> Sequence[str]:
    """Return those of the programs DEFAULT that PROGRAMS names, or all if it is not set."""
    names = os.environ.get("PROGRAMS", "").split() or default
    if not set(names) <= set(RECIPES):
        sys.exit(f"PROGRAMS takes {' '.join(RECIPES)}")
    return [name for name in names if name in default]
