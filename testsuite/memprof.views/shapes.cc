// The kinds of name and call that a report must tell apart.  Only the Live object is used.
#include <vector>

struct Archive { char bytes[500000]; };
struct Live { volatile char bytes[60000]; };
void *volatile kept[4];

template <typename T> __attribute__ ((noinline)) T *make () { return new T; }

namespace text
{
template <typename Token, typename Handler> struct parser
{
  __attribute__ ((noinline)) void
  parse ()
  {
    kept[0] = new char[999960];
    kept[1] = new char[70000];
  }
};
}

__attribute__ ((noinline)) void
load (int count)
{
  text::parser<std::vector<long>, std::vector<char> > ().parse ();
  kept[2] = new std::vector<int> (count);
}

int
main (int argc, char **)
{
  load (10000 * argc);
  kept[3] = make<Archive> (); Live *live = make<Live> ();
  for (int i = 0; i < 4000000; i++)
    live->bytes[i % 60000] = 1;
}
