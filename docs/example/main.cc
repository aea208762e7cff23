/* For each session, which is visited all the time, nine records go to a log
   that is never read.  Only the caller tells the two kinds apart.

   Usage: app [SESSIONS [SECONDS]] With SECONDS, it goes on visiting for so
   long, and then prints its RAM.  With 0, it frees the log instead.  */
#include "store.h"
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>
#include <utility>
#include <vector>

static const long logged_per_session = 9, steps = 4000000, passes = 5;
static const long page_bytes = 4096;

Record *log_head;

/* Return how many pages hold RECORDS.  */
static long
count_pages (std::vector<Record *> records)
{
  auto page = [] (const Record *record) {
    return reinterpret_cast<uintptr_t> (record) / page_bytes;
  };
  std::sort (records.begin (), records.end ());
  auto end = std::unique (
      records.begin (), records.end (),
      [&] (Record *a, Record *b) { return page (a) == page (b); });
  return end - records.begin ();
}

/* Visit STEPS sessions from SESSION on, and return the sum of their ids.  */
static long
visit (const Record *session)
{
  long sum = 0;
  for (long step = 0; step < steps; step++, session = session->next)
    sum += session->fields[0];
  return sum;
}

/* Return a checksum of the RECORDS.  Each takes so long that the processor
   does not see the next one coming.  */
static unsigned long
checksum (const std::vector<Record *> &records)
{
  unsigned long sum = 0;
  for (const Record *record : records)
    for (size_t byte = 0; byte < sizeof record->fields; byte++)
      sum = sum * 33
            + reinterpret_cast<const unsigned char *> (record->fields)[byte];
  return sum;
}

/* Return the nanoseconds since START.  */
static double
since (std::chrono::steady_clock::time_point start)
{
  return std::chrono::duration<double, std::nano> (
             std::chrono::steady_clock::now () - start)
      .count ();
}

/* Return the anonymous memory of this process.  */
static long
anonymous_bytes ()
{
  std::ifstream status ("/proc/self/status");
  long kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "RssAnon:")
      status >> kibibytes;
  return kibibytes * 1024;
}

int
main (int argc, char **argv)
{
  const long sessions = argc > 1 ? std::max (atol (argv[1]), 1L) : 20000;
  std::vector<Record *> ring;
  for (long id = 0; id < sessions; id++)
    {
      ring.push_back (make_record (id, nullptr));
      for (long i = 0; i < logged_per_session; i++)
        log_head = make_record (id, log_head);
    }
  std::shuffle (ring.begin (), ring.end (), std::minstd_rand (ring.size ()));
  for (long i = 0; i < sessions; i++)
    ring[i]->next = ring[(i + 1) % sessions];

  auto start = std::chrono::steady_clock::now ();
  long sum = visit (ring[0]);
  double visiting = since (start) / steps;
  auto middle = std::chrono::steady_clock::now ();
  unsigned long check = 0;
  for (long pass = 0; pass < passes; pass++)
    check += checksum (ring);
  double checking = since (middle) / static_cast<double> (passes * sessions);
  printf ("%5.1f ns a visit, %5.1f ns a checksum, %ld pages of sessions "
          "(result %lu)\n",
          visiting, checking, count_pages (ring), (sum + check) % 1000);

  if (argc > 2)
    {
      auto end = start + std::chrono::seconds (atol (argv[2]));
      while (std::chrono::steady_clock::now () < end)
        if (visit (ring[0]) != sum)
          return 1;
      while (log_head && !atol (argv[2]))
        delete std::exchange (log_head, log_head->next);
      printf ("%ld bytes of anonymous memory\n", anonymous_bytes ());
    }
}
