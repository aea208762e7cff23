/* SPDX-License-Identifier: GPL-3.0-or-later */
/* types.cc -- heap objects of each kind of type, whose fields get known shares
   of the accesses.  */

#include <cstdlib>
#include <list>
#include <map>
#include <memory>
#include <vector>

#define NOIPA __attribute__ ((noipa))

struct wasteful
{
  char tag;
  volatile long busy;
  char flag;
  char padding[96];
  volatile long also_busy;
  short unused;
};

struct element
{
  volatile int x, y, z;
};

struct base
{
  virtual ~base () = default;
  volatile long inherited = 0;
};

struct derived : base
{
  volatile long own = 0;
};

struct variant
{
  unsigned kind : 3;
  unsigned rest : 5;
  union
  {
    volatile int small;
    volatile double wide;
  } value;
};

struct payload
{
  volatile long used, unused;
};

struct shared
{
  volatile long used, unused;
};

struct rare
{
  long first, second;
};

enum
{
  COUNT = 1000,
  ROUNDS = 1000
};

wasteful *wastefuls[COUNT];
derived *deriveds[COUNT];
variant *variants[COUNT];
rare *rares[COUNT];
std::shared_ptr<shared> shareds[COUNT];
std::vector<element> elements;
std::map<int, payload> nodes;

static NOIPA void *
xmalloc (size_t size)
{
  void *block = calloc (size, 1);
  if (!block)
    abort ();
  return block;
}

int
main ()
{
  elements.resize (COUNT);
  for (int i = 0; i < COUNT; i++)
    {
      wastefuls[i] = static_cast<wasteful *> (xmalloc (sizeof (wasteful)));
      variants[i] = static_cast<variant *> (xmalloc (sizeof (variant)));
      deriveds[i] = new derived;
      rares[i] = new rare;
      shareds[i] = std::make_shared<shared> ();
      nodes[i].used = 0;
    }
  for (int round = 0; round < ROUNDS; round++)
    {
      for (int i = 0; i < COUNT; i++)
        {
          for (int j = 0; j < 3; j++)
            wastefuls[i]->busy = elements[i].z;
          wastefuls[i]->also_busy = elements[i].x;
          deriveds[i]->inherited = variants[i]->value.small;
          shareds[i]->used = 1;
        }
      for (auto &node : nodes)
        node.second.used = 1;
    }
}
