#include "store.h"

__attribute__ ((noinline)) static Record *
allocate ()
{
  return new Record ();
}

__attribute__ ((noinline)) Record *
make_record (long id, Record *next)
{
  Record *record = allocate ();
  record->next = next;
  record->fields[0] = id;
  return record;
}
