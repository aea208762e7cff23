/* A task resumes the one that awaits it by a tail call, as often as the argument says.  */
#include <coroutine>
#include <cstdio>
#include <cstdlib>

struct Task
{
  struct promise_type
  {
    std::coroutine_handle<> waiter = std::noop_coroutine ();
    struct Resume : std::suspend_always
    {
      std::coroutine_handle<> await_suspend (std::coroutine_handle<promise_type> done) noexcept { return done.promise ().waiter; }
    };
    Task get_return_object () { return { std::coroutine_handle<promise_type>::from_promise (*this) }; }
    std::suspend_always initial_suspend () { return {}; }
    Resume final_suspend () noexcept { return {}; }
    void return_void () {}
    void unhandled_exception () {}
  };
  std::coroutine_handle<promise_type> handle;
  ~Task () { handle.destroy (); }
  bool await_ready () { return false; }
  std::coroutine_handle<> await_suspend (std::coroutine_handle<> waiter) { handle.promise ().waiter = waiter; return handle; }
  void await_resume () {}
};

static long sum;
Task add (long i) { sum += i; co_return; }
Task add_all (long n) { for (long i = 0; i < n; i++) co_await add (i); }

int
main (int argc, char **argv)
{
  add_all (argc > 1 ? atol (argv[1]) : 1000).handle.resume ();
  printf ("%ld\n", sum);
}
