/* A large document is parsed and kept, a small one is queried with XPath all
   the time, and short requests are parsed and dropped.  */
#include "pugixml.hpp"
#include <cstdio>
#include <string>

static std::string
records (int count, int length)
{
  std::string text = "<all>";
  for (int i = 0; i < count; i++)
    text += "<record id='" + std::to_string (i) + "' score='"
            + std::to_string (i % 97) + "'><text>" + std::string (length, 'x')
            + "</text></record>";
  return text + "</all>";
}

int
main ()
{
  pugi::xml_document archive, live;
  archive.load_string (records (60000, 600).c_str ());
  live.load_string (records (500, 40).c_str ());
  const std::string request = records (20, 40);
  double sum = 0;
  for (int round = 0; round < 15000; round++)
    {
      pugi::xml_document document;
      document.load_string (request.c_str ());
      sum += pugi::xpath_query ("sum (/all/record[@score > 50]/@id)")
                 .evaluate_number (live);
      sum += static_cast<double> (document.select_nodes ("//text").size ());
      if (round % 1000 == 0)
        sum += archive.first_child ().last_child ().attribute ("id").as_int ();
    }
  printf ("%.0f\n", sum);
}
