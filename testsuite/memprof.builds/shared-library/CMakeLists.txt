cmake_minimum_required(VERSION 3.16)
project(app C CXX)

include(CheckCSourceCompiles)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-Werror -fstack-protector-strong" HAVE_PROTECTOR)
set(CMAKE_REQUIRED_FLAGS -Werror)
check_c_source_compiles("#include <stdlib.h>
  void *probe (void) { return malloc (1); }
  int main (void) { return !probe (); }" HAVE_MALLOC)

add_library(store SHARED store.c check.o)
add_executable(app main.c)
target_link_libraries(app store)
