# The profiles that the tests of the terminal and of the page look at.

set tables [here tables.c]

# Build tables.c with the flags ARGS, run it with ARGUMENTS, and merge that into PROFILE.
proc profile-tables {profile arguments args} {
    global tables
    build app [list $tables] -O2 {*}[flags --generate {*}$args]
    run ./app {*}$arguments
    merge-here $profile
}

# Make app.memprof from a run of values.c with the heap KIND.
proc profile-values {kind} {
    build app [list [here values.c]] -O2 {*}[flags --generate]
    run ./app $kind
    merge-here app.memprof
}

# Return YAML for the CONTEXTS, each a size, a lifetime in ms, a density and functions.
proc yaml-profile {contexts} {
    set text "HeapProfileRecords:\n- GUID: main\n  AllocSites:\n"
    foreach context $contexts {
        set functions [lassign $context size lifetime density]
        append text "  - MemInfoBlock: {AllocCount: 1, TotalSize: $size, TotalLifetime: $lifetime, " \
            "TotalLifetimeAccessDensity: $density}\n    Callstack:\n"
        foreach function $functions {
            append text "    - {Function: '$function', LineOffset: 1, Column: 1, IsInlineFrame: false}\n"
        }
    }
    return $text
}
