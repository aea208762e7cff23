/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gcov-iov.h -- Debian's GCC 11 does not install this header, which
   lto-streamer.h includes.  Nothing in it is needed.  */
