// Needs: nlohmann-json3-dev.
// A large archive is parsed once and kept; a small document is queried all the
// time; short requests are parsed and dropped.  All three share one parser.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>
using nlohmann::json;

static std::string
records (int n, int text_len)
{
  std::string s = "[";
  for (int i = 0; i < n; ++i)
    {
      if (i)
        s += ',';
      s += "{\"id\":" + std::to_string (i) + ",\"score\":"
           + std::to_string (i % 97) + ",\"tags\":[1,2,3,4,5,6],\"text\":\""
           + std::string (text_len, 'a' + i % 26) + "\"}";
    }
  return s + "]";
}
__attribute__ ((noinline)) static json
load (const std::string &text)
{
  return json::parse (text);
}

int
main ()
{
  json archive = load (records (60000, 600));
  json live = load (records (500, 40));
  const std::string request = records (4, 40);
  long sum = 0;
  for (int round = 0; round < 30000; ++round)
    {
      for (json &r : live)
        sum += r["score"].get<int> () + r["tags"][round % 6].get<int> ();
      for (int i = 0; i < 2; ++i)
        sum += load (request).size ();
      if (round % 1000 == 0)
        sum += archive[round]["id"].get<int> ();
    }
  printf ("%ld\n", sum);
}
