# butai-fuzz holds every target. Without libFuzzer it only replays the files that it is given.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(butai-fuzz ${sources})
pkg_check_modules(FUZZ_PACKAGES REQUIRED QUIET IMPORTED_TARGET jansson libzip)
target_link_libraries(butai-fuzz PRIVATE butai_cli butai_warnings PkgConfig::FUZZ_PACKAGES m)
if(BUTAI_FUZZ)
  target_compile_definitions(butai-fuzz PRIVATE HAS_LIBFUZZER)
  target_link_options(butai-fuzz PRIVATE -fsanitize=fuzzer)
  get_property(layers GLOBAL PROPERTY BUTAI_LAYERS)
  foreach(target IN LISTS layers ITEMS butai-fuzz)
    # Unlike GCC, clang 14 does not define this, and objects to adding 0 to an empty list's NULL.
    target_compile_definitions(${target} PRIVATE __SANITIZE_ADDRESS__)
    target_compile_options(${target} PRIVATE -fno-sanitize=pointer-overflow)
    # Tracing comparisons helps with binary headers, but elsewhere it only halves the speed.
    if(NOT target STREQUAL butai_formats)
      target_compile_options(${target} PRIVATE -fno-sanitize-coverage=trace-cmp)
    endif()
  endforeach()
endif()

if(BUTAI_TESTS)
  add_executable(butai-soak soak/soak.c)
  target_link_libraries(butai-soak PRIVATE butai_cli butai_warnings m)
endif()
