#include "check.h"

struct Maker { virtual char *make (size_t) = 0; };
struct Padding { virtual void pad () {} long padding = 0; };
struct First : Maker { char *make (size_t) override; };
struct Second : Maker { char *make (size_t) override; };
struct Offset : Padding, Maker { char *make (size_t) override; long tag = 7; };
struct Shared : Padding, virtual Maker { char *make (size_t) override; long tag = 9; };

struct Product { long bytes[20]; };
struct Special : Padding, Product {};
struct Factory { virtual Product *create () = 0; };

char *leaf (size_t);
Maker *get_maker (size_t kind);
Factory *get_factory ();
