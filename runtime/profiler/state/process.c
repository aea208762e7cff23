/* SPDX-License-Identifier: MIT */
/* process.c -- which process the profile belongs to.  */
#include "runtime/profiler/state/process.h"

pid_t mp_profiled_pid;
bool mp_forked;
