noinst_LTLIBRARIES = libparts.la
libparts_la_SOURCES = app_middle.cc app_leaf.cc
bin_PROGRAMS = app
app_SOURCES = app_main.cc
app_LDADD = libparts.la check.o
