/* Only uninstrumented code uses three tables, and nothing uses the rest.  */
#include "library.h"
#include "serve.h"
#include <string>

static void *volatile handled;
static void *(*volatile pointer) (size_t) = malloc;

static NOIPA void *allocate (size_t size) { return malloc (size); }
static NOIPA void handler () { handled = malloc (8000); }

int
main ()
{
  static char text[8000];
  long *own, *filled;
  inline_fill (&own);
  fill_table (&filled);
  long *table = new_table ();
  long *called_back = new_table_with (allocate);
  run_handler (handler);
  char *copy = strdup ((char *) memset (text, 'x', sizeof text - 1));
  std::string string (text);
  string += text;
  void *indirect = pointer (8000);
  for (int i = 0; i < REQUESTS; i++)
    if (request () % 1000 == 0)
      use_table (table), use_table (called_back), use_table (filled);
  SHOW ("table", table);
  SHOW ("called_back", called_back);
  SHOW ("filled", filled);
  SHOW ("own", own);
  SHOW ("handled", handled);
  SHOW ("strdup", copy);
  SHOW ("string", string.data ());
  SHOW ("indirect", indirect);
}
