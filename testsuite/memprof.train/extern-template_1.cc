#include "extern-template.h"

template struct Buffer<char>;
