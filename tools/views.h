/* views.h -- the ways in which memprof show prints a profile.  */
#ifndef MEMPROF_VIEWS_H
#define MEMPROF_VIEWS_H

#include "profile/classify.h"

struct view
{
  const char *path;
  struct mp_profile *profile;
  const struct mp_value *rule;
  /* How many contexts a table lists, or 0 for all.  */
  uint64_t top;
  bool all_frames;
};

/* Print VIEW as a summary and a table of its contexts by size.  */
extern void print_table (const struct view *view);

/* Print VIEW as LLVM's YAML.  */
extern void print_yaml (const struct view *view);

#endif
