/* Once a JIT has registered frames, libgcc's unwinder sorts them under a lock,
   and calls malloc to do so.  */
#include <cstdint>
#include <cstdio>
#include <cstring>

extern "C" void __register_frame (void *);

static char code[16];

/* A CIE with absolute addresses, one FDE, and the terminator.  */
static struct __attribute__ ((packed, aligned (8)))
{
  uint32_t cie_length = 12, cie_id = 0;
  uint8_t cie[8] = { 1, 0, 1, 0x78, 16 };
  uint32_t fde_length = 20, cie_pointer = 20;
  const void *start = code;
  uint64_t size = sizeof code;
  uint32_t end = 0;
} frames;

int
main ()
{
  __register_frame (&frames);
  try
    {
      throw 1;
    }
  catch (int)
    {
      puts ("caught");
    }
}
