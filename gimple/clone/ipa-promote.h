/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ipa-promote.h -- send virtual and function-pointer calls to clones.  */
#ifndef MEMPROF_GIMPLE_CLONE_IPA_PROMOTE_H
#define MEMPROF_GIMPLE_CLONE_IPA_PROMOTE_H

#include "gimple/support/gcc-common.h"

#include "gimple/summary/lto-stream.h"

/* Arrange that the indirect EDGE runs TARGET's clone in its stead.  */
extern void promote_later (cgraph_edge *edge, promotion target);

#endif
