ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)
AM_CFLAGS = -std=c11 $(WARNINGS) -Wshadow -Wstrict-prototypes \
  -Wmissing-prototypes -fvisibility=hidden

EXTRA_DIST = .ci/layout bootstrap runtime/COPYING
CLEANFILES =
noinst_LTLIBRARIES =

if BUILD_RUNTIME
include runtime/local.am
endif
if BUILD_PLUGIN
include profile/local.am
include plugin/local.am
include gimple/local.am
include tools/local.am
include testsuite/local.am
endif
include docs/local.am
include packaging/local.am

# The tests, the benchmarks and the demo use a real installation, made here.
stage = $(abs_builddir)/stage
staged_bindir = $(stage)$(bindir)

stage: all
	$(AM_V_GEN)rm -rf '$(stage)' && \
	  $(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(stage)' >stage.log 2>&1 || \
	  { cat stage.log; exit 1; }

CLEANFILES += stage.log

clean-local:
	rm -rf '$(stage)' demo.work check.work bench.work fuzz.work

dist-hook:
	rm -rf '$(distdir)'/testsuite/*/__pycache__

# Libtool's archives would only mislead, and a plugin has no use for one.
install-plugin: install-pluginLTLIBRARIES
	cd '$(DESTDIR)$(plugindir)' && rm -f $(notdir $(plugin_LTLIBRARIES))
	$(INSTALL_DATA) $(srcdir)/gimple/plugin.specs '$(DESTDIR)$(plugindir)/memprof'
	$(INSTALL_SCRIPT) $(srcdir)/gimple/check-link '$(DESTDIR)$(plugindir)/memprof-check-link'
	if test -n '$(GCC_PLUGIN_LINK_DIR)'; then \
	  $(MKDIR_P) '$(DESTDIR)$(GCC_PLUGIN_LINK_DIR)' && \
	  $(LN_S) -f '$(plugindir)/memprof.so' '$(DESTDIR)$(GCC_PLUGIN_LINK_DIR)'; \
	fi
if BUILD_PLUGIN
install-data-local: install-plugin install-loaderLTLIBRARIES
	rm -f '$(DESTDIR)$(loaderdir)/memprof.la'
uninstall-local:
	rm -f '$(DESTDIR)$(plugindir)/memprof.so' '$(DESTDIR)$(plugindir)/passes.so' \
	  '$(DESTDIR)$(plugindir)/memprof' '$(DESTDIR)$(plugindir)/memprof-check-link' \
	  '$(DESTDIR)$(loaderdir)/memprof.so'
	test -z '$(GCC_PLUGIN_LINK_DIR)' || rm -f '$(DESTDIR)$(GCC_PLUGIN_LINK_DIR)/memprof.so'
endif
install-exec-hook:
	$(foreach archive,$(notdir $(lib_LTLIBRARIES)),rm -f '$(DESTDIR)$(libdir)/$(archive)';)
uninstall-hook:
	$(foreach library,$(basename $(notdir $(lib_LTLIBRARIES))),rm -f '$(DESTDIR)$(libdir)'/$(library).so*;)

.PHONY: bench demo fuzz install-plugin stage test-packages
