/* SPDX-License-Identifier: MIT */
/* intercept-signal.c -- dump when a signal ends the program or requests a
   dump.
   Our handler replaces only the default action.  The program sees SIG_DFL in
   its place, may install its own handler, and gets ours back with SIG_DFL.  */
#include "runtime/profiler/intercept/start.h"
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/dump/dump.h"
#include "runtime/profiler/state/options.h"
#include "runtime/profiler/state/threads.h"
#include <signal.h>
#include <unistd.h>

static bool intercepted[NSIG];

/* The action that the program has set, where the kernel has one of ours
   instead.  It is the default, or a handler with SA_RESETHAND, after which the
   kernel would restore the real default.  */
static struct sigaction program_actions[NSIG];

/* Return whether SIGNAL only asks for a dump or a reset.  */

static bool
is_request (int signal)
{
  return (uint64_t) signal == mp_options.dump_signal
         || (uint64_t) signal == mp_options.reset_signal;
}

/* Write the profile, and then take the default action of SIGNAL unless it is a
   request.  The first process of a container has no default actions.  */

static void
handle_signal (int signal)
{
  if ((uint64_t) signal == mp_options.dump_signal || !is_request (signal))
    mp_dump ();
  if ((uint64_t) signal == mp_options.reset_signal)
    mp_reset ();
  if (is_request (signal) || (getpid () == 1 && signal != SIGABRT))
    return;
  MP_NEXT (sigaction)
  (signal, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
  raise (signal);
  /* The mask that a handler returns to may block it, as after sigsuspend.  */
  sigset_t pending;
  sigemptyset (&pending);
  sigaddset (&pending, signal);
  pthread_sigmask (SIG_UNBLOCK, &pending, NULL);
}

/* The handler that replaces the default action of SIGNAL.  */

static void
default_handler (int signal)
{
  /* SIGABRT cannot be deferred, since abort ends the process as soon as the
     handler returns.  */
  if (mp_is_busy () && signal != SIGABRT)
    {
      /* A signal that ends the program takes priority over one that only
         dumps.  */
      if (!mp_self->deferred_signal || !is_request (signal))
        mp_self->deferred_signal = signal;
    }
  else
    handle_signal (signal);
}

static const struct sigaction default_action
    = { .sa_handler = default_handler, .sa_flags = SA_RESTART };

/* Run the program's SA_RESETHAND handler of SIGNAL with INFO and CONTEXT.  */

static void
resethand_handler (int signal, siginfo_t *info, void *context)
{
  struct sigaction action = program_actions[signal];
  program_actions[signal].sa_handler = SIG_DFL;
  MP_NEXT (sigaction) (signal, &default_action, NULL);
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction (signal, info, context);
  else
    action.sa_handler (signal);
}

/* Return whether HANDLER is one of the two above.  */

static bool
is_ours (sighandler_t handler)
{
  return handler == default_handler
         || (uintptr_t) handler == (uintptr_t) resethand_handler;
}

MP_EXPORT int
sigaction (int signal, const struct sigaction *action,
           struct sigaction *previous)
{
  if (signal <= 0 || signal >= NSIG || !intercepted[signal])
    return MP_NEXT (sigaction) (signal, action, previous);

  struct sigaction old_program_action = program_actions[signal];
  struct sigaction wrapped;
  if (action && action->sa_handler == SIG_DFL)
    {
      program_actions[signal] = *action;
      action = &default_action;
    }
  else if (action && action->sa_handler != SIG_IGN
           && action->sa_flags & SA_RESETHAND)
    {
      wrapped = program_actions[signal] = *action;
      wrapped.sa_sigaction = resethand_handler;
      wrapped.sa_flags |= SA_SIGINFO;
      action = &wrapped;
    }

  int status = MP_NEXT (sigaction) (signal, action, previous);
  if (!status && previous && is_ours (previous->sa_handler))
    *previous = old_program_action;
  return status;
}

/* Have the C library's function INSTALL give HANDLER to the signal NUMBER, and
   return the old one.  Only the library knows which flags that takes, as they
   depend on siginterrupt, so its result is wrapped afterwards.  */

static sighandler_t
install_handler (sighandler_t (*install) (int, sighandler_t), int number,
                 sighandler_t handler)
{
  sighandler_t previous = install (number, handler);
  if (previous == SIG_ERR || !intercepted[number])
    return previous;
  if (is_ours (previous))
    previous = program_actions[number].sa_handler;
  struct sigaction action;
  if (!MP_NEXT (sigaction) (number, NULL, &action)
      && !is_ours (action.sa_handler)
      && (action.sa_handler == SIG_DFL || action.sa_flags & SA_RESETHAND))
    sigaction (number, &action, NULL);
  return previous;
}

/* Define NAME, which is signal or one of its variants.  */
#define INSTALLER(name)                                                       \
  extern MP_EXPORT sighandler_t name (int number, sighandler_t handler);      \
  MP_DEFINE_NEXT (next_##name, #name);                                        \
  sighandler_t name (int number, sighandler_t handler)                        \
  {                                                                           \
    return install_handler ((sighandler_t (*) (int, sighandler_t))            \
                                mp_next_address (&next_##name),               \
                            number, handler);                                 \
  }

INSTALLER (signal)
INSTALLER (__sysv_signal)
INSTALLER (sysv_signal)
INSTALLER (bsd_signal)
INSTALLER (ssignal)
INSTALLER (sigset)

void
mp_intercept_signals (void)
{
  mp_deferred_signal_handler = handle_signal;
  const int signals[] = { SIGTERM,
                          SIGINT,
                          SIGHUP,
                          SIGABRT,
                          (int) mp_options.dump_signal,
                          (int) mp_options.reset_signal };
  /* A handler would interrupt the system calls of a container's first process,
     so it gets one only for the signal that stops the container.  */
  for (size_t i = 0; i < MP_COUNT_OF (signals); i++)
    if (signals[i] && (getpid () != 1 || !i || is_request (signals[i])))
      {
        struct sigaction current;
        intercepted[signals[i]] = true;
        if (sigaction (signals[i], NULL, &current)
            || (current.sa_handler == SIG_DFL
                && sigaction (signals[i], &current, NULL)))
          mp_message ("MEMPROF_OPTIONS: dump_signal or reset_signal names a "
                      "signal that cannot "
                      "be caught; use one such as USR1",
                      NULL);
      }
}
