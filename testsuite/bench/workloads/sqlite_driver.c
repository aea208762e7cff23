/* An in-memory database holds a large table that is seldom read, and a small
   one that is queried and updated all the time.  Both share one page cache. */
#include "sqlite3.h"
#include <stdio.h>
#include <stdlib.h>

static long sum;

static int
add (void *unused, int count, char **values, char **names)
{
  (void) unused, (void) count, (void) names;
  sum += values[0] ? atol (values[0]) : 0;
  return 0;
}

static void
run (sqlite3 *database, const char *statement)
{
  if (sqlite3_exec (database, statement, add, NULL, NULL))
    abort ();
}

int
main (void)
{
  sqlite3 *database;
  char statement[200];
  sqlite3_open (":memory:", &database);
  run (database,
       "create table archive (id integer primary key, text);"
       "with recursive n (i) as (select 1 union all select i + 1 from n where "
       "i < 80000)"
       "insert into archive select i, printf ('%.600c', 'x') from n");
  run (database,
       "create table live (id integer primary key, score);"
       "insert into live select id, id % 97 from archive where id <= 500");
  for (int round = 0; round < 25000; round++)
    {
      run (database, "select sum (score) from live where score > 10");
      snprintf (statement, sizeof statement,
                "update live set score = score + 1 where id = %d",
                round % 500);
      run (database, statement);
      if (round % 1000 == 0)
        run (database, "select length (text) from archive where id = 777");
    }
  printf ("%ld\n", sum);
  return 0;
}
