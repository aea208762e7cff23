/* The example's records.  All come from one function, in another file.  */
#ifndef STORE_H
#define STORE_H

struct Record
{
  Record *next;
  long fields[7];
};

/* Return a new record for ID that points to NEXT.  */
Record *make_record (long id, Record *next);

#endif
