lib_LTLIBRARIES = libstore.la
libstore_la_SOURCES = store.c
libstore_la_LDFLAGS = -Wl,--no-undefined,check.o,-lc
bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = libstore.la
