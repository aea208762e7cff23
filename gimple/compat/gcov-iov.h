/* gcov-iov.h -- Debian's GCC 11 does not install this header, which
   lto-streamer.h includes.  Nothing in it is needed.  */
