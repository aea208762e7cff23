# The CMake package of gcc-memprof.
#
#   memprof_generate(TARGET... [PATTERN pattern] [OPTIONS key[=value]...])
#   memprof_use(TARGET... PROFILE file [ALLOCATOR kind] [OPTIONS ...])
#   memprof_audit(TARGET... PROFILE file [PATTERN pattern] [OPTIONS ...])
#
# Each gives the targets the output of "memprof flags".  The last two also turn on
# link-time optimization, which the default rule does not need but which makes some
# hints cheaper to pass.  Name the program and its libraries, static or shared.

cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.25)

find_program(MEMPROF_COMMAND memprof HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT MEMPROF_COMMAND)
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE "The memprof command is missing; set MEMPROF_COMMAND to it.")
endif()

# Set RESULT to the output of "memprof flags" with the remaining arguments.
function(_memprof_flags result)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(compiler "'${CMAKE_CXX_COMPILER}' ${CMAKE_CXX_COMPILER_ARG1}")
  else()
    set(compiler "'${CMAKE_C_COMPILER}' ${CMAKE_C_COMPILER_ARG1}")
  endif()
  execute_process(COMMAND "${MEMPROF_COMMAND}" flags "--cc=${compiler}" ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE flags ERROR_VARIABLE errors OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(status)
    message(FATAL_ERROR "${errors}")
  endif()
  # The flags hold a digest of the plugin, for compiler caches.
  string(REGEX MATCH "^-fplugin=([^ ]+)" plugin "${flags}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_MATCH_1}")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Do the work of the function NAME, which is to GENERATE a profile, to USE one, or both.
function(_memprof_apply name generate use)
  cmake_parse_arguments(given "" "PATTERN;PROFILE;ALLOCATOR" "OPTIONS" ${ARGN})
  if(NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${name} has no target; name one first.")
  elseif(use AND NOT given_PROFILE)
    message(FATAL_ERROR "${name} has no profile; add PROFILE and its file.")
  elseif(given_PROFILE AND NOT use)
    message(FATAL_ERROR "${name} takes no profile; call memprof_use or memprof_audit.")
  endif()

  set(arguments)
  if(generate AND given_PATTERN)
    list(APPEND arguments "--generate=${given_PATTERN}")
  elseif(generate)
    list(APPEND arguments --generate)
  endif()
  if(use)
    get_filename_component(profile "${given_PROFILE}" ABSOLUTE)
    list(APPEND arguments "--use=${profile}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${profile}")
  endif()
  if(given_ALLOCATOR)
    list(APPEND arguments "--allocator=${given_ALLOCATOR}")
  endif()
  _memprof_flags(flags ${arguments})
  # Older projects ignore INTERPROCEDURAL_OPTIMIZATION.  Fat objects suit any archiver.
  if(use)
    string(APPEND flags " -flto=auto -ffat-lto-objects")
  endif()
  foreach(option IN LISTS given_OPTIONS)
    string(APPEND flags " \"-fplugin-arg-memprof-${option}\"")
  endforeach()

  foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${flags}>")
    # Whatever links a library needs the plugin and the run-time library too.
    target_link_options(${target} PUBLIC "$<BUILD_INTERFACE:SHELL:${flags}>")
  endforeach()
endfunction()

function(memprof_generate)
  _memprof_apply(memprof_generate TRUE FALSE ${ARGN})
endfunction()

function(memprof_use)
  _memprof_apply(memprof_use FALSE TRUE ${ARGN})
endfunction()

function(memprof_audit)
  _memprof_apply(memprof_audit TRUE TRUE ${ARGN})
endfunction()

cmake_policy(POP)
