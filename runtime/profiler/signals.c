/* signals.c -- dump when a signal ends the program, or asks for it.
   Our handler stands in for the default action only.  The program sees SIG_DFL
   in its place, may install its own, and gets ours back with SIG_DFL.  */
#include "runtime/profiler/profiler.h"
#include <signal.h>

static bool watched[NSIG];

/* The program's handlers that are to run only once.  The kernel would put the
   real default back after them.  */
static struct sigaction one_shots[NSIG];

void
mp_handle_signal (int signal)
{
  mp_dump ();
  if ((uint64_t) signal == mp_settings.dump_signal)
    return;
  MP_NEXT (sigaction)
  (signal, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
  raise (signal);
}

/* Stand in for the default action of SIGNAL.  */

static void
on_signal (int signal)
{
  /* abort does not wait for a handler's second thoughts.  */
  if (mp_is_busy () && signal != SIGABRT)
    {
      /* A signal that ends the program outranks one that only dumps.  */
      if (!mp_self->deferred_signal
          || (uint64_t) signal != mp_settings.dump_signal)
        mp_self->deferred_signal = signal;
    }
  else
    mp_handle_signal (signal);
}

static const struct sigaction stand_in
    = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

/* Run the program's one-shot handler of SIGNAL with INFO and CONTEXT.  */

static void
on_one_shot (int signal, siginfo_t *info, void *context)
{
  struct sigaction action = one_shots[signal];
  MP_NEXT (sigaction) (signal, &stand_in, NULL);
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction (signal, info, context);
  else
    action.sa_handler (signal);
}

MP_EXPORT int
sigaction (int signal, const struct sigaction *action,
           struct sigaction *previous)
{
  if (signal <= 0 || signal >= NSIG || !watched[signal])
    return MP_NEXT (sigaction) (signal, action, previous);

  struct sigaction old_one_shot = one_shots[signal];
  struct sigaction wrapped;
  if (action && action->sa_handler == SIG_DFL)
    action = &stand_in;
  else if (action && action->sa_handler != SIG_IGN
           && action->sa_flags & SA_RESETHAND)
    {
      wrapped = one_shots[signal] = *action;
      wrapped.sa_sigaction = on_one_shot;
      wrapped.sa_flags |= SA_SIGINFO;
      action = &wrapped;
    }

  int status = MP_NEXT (sigaction) (signal, action, previous);
  if (!status && previous && previous->sa_handler == on_signal)
    *previous = (struct sigaction){ .sa_handler = SIG_DFL };
  else if (!status && previous && previous->sa_sigaction == on_one_shot)
    *previous = old_one_shot;
  return status;
}

/* Install HANDLER for the watched SIGNAL with FLAGS; return the old one.  */

static sighandler_t
install (int signal, sighandler_t handler, int flags)
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
  struct sigaction previous;
  return sigaction (signal, &action, &previous) ? SIG_ERR
                                                : previous.sa_handler;
}

/* Return whether a call of signal for NUMBER and HANDLER is ours to serve.  */

static bool
is_ours (int number, sighandler_t handler)
{
  return number > 0 && number < NSIG && watched[number] && handler != SIG_ERR;
}

MP_EXPORT sighandler_t
signal (int number, sighandler_t handler)
{
  return is_ours (number, handler) ? install (number, handler, SA_RESTART)
                                   : MP_NEXT (signal) (number, handler);
}

/* This is signal under a strict -std.  */

MP_EXPORT sighandler_t
__sysv_signal (int number, sighandler_t handler)
{
  return is_ours (number, handler)
             ? install (number, handler, SA_RESETHAND | SA_NODEFER)
             : MP_NEXT (__sysv_signal) (number, handler);
}

void
mp_watch_signals (void)
{
  const int signals[]
      = { SIGTERM, SIGINT, SIGHUP, SIGABRT, (int) mp_settings.dump_signal };
  for (size_t i = 0; i < MP_COUNT_OF (signals) && signals[i]; i++)
    {
      struct sigaction current;
      watched[signals[i]] = true;
      if (sigaction (signals[i], NULL, &current)
          || (current.sa_handler == SIG_DFL
              && sigaction (signals[i], &current, NULL)))
        mp_message ("MEMPROF_OPTIONS: dump_signal names a signal that cannot "
                    "be caught; use one such as USR1",
                    NULL);
    }
}
