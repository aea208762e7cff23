# The projects that the tests of build systems use.

# Put the small program here, with a description of it for each build system.
proc copy-project {} {
    global SUPPORT
    file copy {*}[glob [here ../memprof.builds/project/*]] {*}[app-sources] $SUPPORT/check.h [support-object check.c] .
}

# Return the bytes that PROGRAM puts into the cold heap.
proc cold-bytes-of {program} {
    return [cold-bytes [run env MEMPROF_ALLOC_OPTIONS=stats=1 $program]]
}

# Replace app.memprof by one in which nothing is cold.
proc spoil-profile {} {
    after 20
    write-file app.memprof [run memprof show --yaml app.memprof]
}

# Return the command that runs its arguments with a ccache of their own.
proc with-ccache {} {
    needs-program ccache
    # DejaGnu switches ccache off.
    return [list env -u CCACHE_DISABLE CCACHE_DIR=[pwd]/cache CCACHE_COMPILERTYPE=gcc]
}

# Put here a project for every build system.  Its shared library in LANGUAGE, c or cc, has
# one cold allocation that needs a clone and one that does not.
proc copy-shared-project {language} {
    global SUPPORT
    file copy {*}[glob [here ../memprof.builds/shared-library/*]] $SUPPORT/check.h [support-object check.c] .
    foreach file {Makefile.am CMakeLists.txt meson.build} {
        write-file $file [string map [list store.c store.$language] [read-file $file]]
    }
    file rename -force store.c store.$language
}

# Require the hints of that project's PROGRAM, and that its LIBRARY suits a plain program too.
proc check-shared-project {program library} {
    assert {[cold-bytes [check-hints LD_LIBRARY_PATH=[file dirname $library] $program]] == 400}
    build other {main.c} $library -Wl,-rpath,[file normalize [file dirname $library]]
    must-match {^checked 3 blocks} [run ./other]
}

# Run BODY with VARIABLE set to the start of a command whose sccache has a server of its own, on a
# free port and without the user's settings.
proc with-sccache {variable body} {
    upvar $variable start
    needs-program sccache
    set listener [socket -server {} -myaddr 127.0.0.1 0]
    set port [lindex [fconfigure $listener -sockname] 2]
    close $listener
    write-file sccache.conf ""
    set start [list env -i PATH=$::env(PATH) HOME=[pwd] SCCACHE_CONF=[pwd]/sccache.conf SCCACHE_DIR=[pwd]/cache \
        SCCACHE_SERVER_PORT=$port SCCACHE_IDLE_TIMEOUT=120]
    # On a busy machine, a client that starts the server can miss its reply and time out.
    exec {*}$start SCCACHE_START_SERVER=1 sccache >& sccache.log &
    try {
        for {set waited 0} {[catch {close [socket 127.0.0.1 $port]}]} {incr waited} {
            assert {$waited < 3000}
            after 20
        }
        uplevel $body
    } finally {
        attempt {*}$start sccache --stop-server
    }
}
