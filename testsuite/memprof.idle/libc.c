/* Each buffer is used only by one function of the C library, whose result must
   be right.  */
#include "serve.h"
#include <assert.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

enum { SIZE = 64, ROUNDS = 50 };

static volatile size_t n = 4;
static char other[SIZE], *end;
static size_t capacity = SIZE;
static int file, sockets[2];
static FILE *in, *out;

#define W ((wchar_t *) p)
#define VECTOR &(struct iovec){ p, n }
#define MESSAGE &(struct msghdr){ .msg_iov = VECTOR, .msg_iovlen = 1 }
#define SENT(call) (call) == 4 && read (sockets[1], other, 4) == 4
#define RECEIVED(call) write (sockets[0], "abcd", 4) == 4 && (call) == 4 && p[3] == 'd'
#define CALLS(X) \
  X (idle, 1) \
  X (strtok, strtok (p, ",") == p) \
  X (strtok_r, strtok_r (p, ",", &end) == p) \
  X (strsep, (end = p, strsep (&end, ",") == p)) \
  X (strtol, strtol (p, &end, 10) == 123 && end == p + 3) \
  X (strtoumax, strtoumax (p, NULL, 16) == 0x123) \
  X (strtod, strtod (p, NULL) == 123) \
  X (strtold, strtold (p, &end) == 123) \
  X (atoi, atoi (p) == 123) \
  X (strxfrm, strxfrm (p, "abc", n) == 3) \
  X (strverscmp, strverscmp (p, "99") > 0) \
  X (memccpy, memccpy (other, p, '2', n) == other + 2) \
  X (explicit_bzero, (explicit_bzero (p, n), 1)) \
  X (wmemset, wmemset (W, 1, n) == W) \
  X (wcslen, wcslen (W) == 1) \
  X (wcscpy, wcscpy (W, L"abc") == W) \
  X (pread, pread (file, p, n, 1) == 4 && *p == 'b') \
  X (preadv, preadv (file, VECTOR, 1, 2) == 4 && *p == 'c') \
  X (recv, RECEIVED (recv (sockets[1], p, n, 0))) \
  X (recvfrom, RECEIVED (recvfrom (sockets[1], p, n, 0, NULL, NULL))) \
  X (recvmsg, RECEIVED (recvmsg (sockets[1], MESSAGE, 0))) \
  X (sendto, SENT (sendto (sockets[0], p, n, 0, NULL, 0))) \
  X (sendmsg, SENT (sendmsg (sockets[0], MESSAGE, 0))) \
  X (fread, (rewind (in), fread (p, 2, n, in) == 4)) \
  X (fread_unlocked, (rewind (in), fread_unlocked (p, 2, n, in) == 4)) \
  X (fgets, (rewind (in), fgets (p, n, in) == p && !p[3])) \
  X (getline, (rewind (in), end = p, getline (&end, &capacity, in) == 9)) \
  X (fputs, fputs (p, out) >= 0) \
  X (fwrite_unlocked, fwrite_unlocked (p, 1, n, out) == 4)

/* The size must be known for _FORTIFY_SOURCE to call the checking forms.  */
#define DECLARE(name, call) char *name##_buffer = strcpy (calloc (SIZE, 1), "123");
#define USE(name, call) { char *p = name##_buffer; assert (call); __asm__ volatile ("" :: "r" (p) : "memory"); }
#define PRINT(name, call) SHOW (#name, name##_buffer);

int
main (void)
{
  in = tmpfile ();
  out = tmpfile ();
  file = fileno (in);
  assert (write (file, "abcdefgh\n", 9) == 9 && !socketpair (AF_UNIX, SOCK_STREAM, 0, sockets));
  CALLS (DECLARE)
  for (int round = 0; round < ROUNDS; round++)
    {
      request ();
      CALLS (USE)
    }
  CALLS (PRINT)
}
