#include "check.h"

template <class T> struct Buffer
{
  void grow (size_t n) { opaque (1), opaque (2), opaque (3), opaque (4), opaque (5); data = new T[n]; }
  T *data;
};

extern template struct Buffer<char>;
