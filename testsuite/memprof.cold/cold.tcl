# Building and running the programs that test cold_dir.

# Build the programs NAMES of this directory once, and return the path of the result.
proc program {names args} {
    global WORK
    set output $WORK/[file rootname [file tail [lindex $names 0]]][join $args ""]
    if {![file exists $output]} {
        build $output [lmap name $names {here $name}] -O2 -fno-builtin -pthread -D_GNU_SOURCE {*}[flags] {*}$args
    }
    return $output
}

# Run the program ARGS with cold_dir and more OPTIONS, and return its output.  No file may be left.
proc run-cold {options args} {
    if {[string trim [run stat -f -c %T .]] in {tmpfs ramfs}} {
        skip "the build directory is not on a disk"
    }
    file mkdir cold
    lassign [attempt env MEMPROF_ALLOC_OPTIONS=cold_dir=cold:advise_interval_ms=20:$options {*}$args] status output
    if {$status eq 77} {
        skip "that is not permitted"
    }
    if {$status ne 0} {
        refute "it ended with $status:\n$output"
    }
    assert {[glob -nocomplain cold/* cold/.memprof*] eq ""}
    return $output
}
