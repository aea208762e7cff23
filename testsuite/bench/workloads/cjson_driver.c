/* A server parses one record of history and one session in turn.  The history
   is kept and left alone; the sessions are read all the time.  */
#include "cJSON.h"
#include <stdio.h>

enum
{
  SESSIONS = 5000,
  HISTORY_PER_SESSION = 8,
  ROUNDS = 5000
};

static cJSON *sessions[SESSIONS];

int
main (void)
{
  cJSON *history = cJSON_CreateArray ();
  char text[200];
  long sum = 0;
  for (int i = 0; i < SESSIONS; i++)
    {
      snprintf (text, sizeof text,
                "{\"id\":%d,\"user\":\"user%d\",\"score\":%d}", i, i, i % 97);
      for (int j = 0; j < HISTORY_PER_SESSION; j++)
        cJSON_AddItemToArray (history, cJSON_Parse (text));
      sessions[i] = cJSON_Parse (text);
    }
  for (int round = 0; round < ROUNDS; round++)
    for (long i = 0; i < SESSIONS; i++)
      sum += cJSON_GetObjectItemCaseSensitive (sessions[i * 7919 % SESSIONS],
                                               "score")
                 ->valueint;
  printf ("%ld %d\n", sum, cJSON_GetArraySize (history));
  return 0;
}
