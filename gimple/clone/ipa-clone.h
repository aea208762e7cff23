/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ipa-clone.h -- the IPA pass that plans and clones.  */
#ifndef MEMPROF_GIMPLE_CLONE_IPA_CLONE_H
#define MEMPROF_GIMPLE_CLONE_IPA_CLONE_H

#include "gimple/support/gcc-common.h"

extern opt_pass *make_clone_pass ();

#endif
