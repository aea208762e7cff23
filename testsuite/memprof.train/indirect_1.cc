#include "indirect.h"

NOINLINE char *leaf (size_t n) { return new char[n]; }
char *First::make (size_t n) { return leaf (n); }
char *Second::make (size_t n) { return leaf (n); }
/* A wrong "this" gives no block.  */
char *Offset::make (size_t n) { return tag == 7 ? leaf (n) : nullptr; }
char *Shared::make (size_t n) { return tag == 9 ? leaf (n) : nullptr; }

struct SpecialFactory : Factory
{
  NOINLINE Special *create () override { return new Special; }
};

Maker *
get_maker (size_t kind)
{
  static First first;
  static Second second;
  static Offset offset;
  static Shared shared;
  static Maker *const volatile makers[] = { &first, &second, &offset, &shared };
  return makers[kind];
}

Factory *
get_factory ()
{
  static SpecialFactory factory;
  static Factory *volatile pointer = &factory;
  return pointer;
}
