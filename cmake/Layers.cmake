# butai_layer(NAME [USES layer...] [PACKAGES pkg-config-name...] [LIBRARIES target...])
#
# Builds src/NAME as a static library. Its include path holds links to itself and to the layers it
# uses (and theirs), and nothing else, so reaching for any other layer fails to compile. A layer
# must be declared before its users, which rules out cycles.
function(butai_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;PACKAGES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       "${PROJECT_SOURCE_DIR}/src/${name}/*.c" "${PROJECT_SOURCE_DIR}/src/${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(butai_${name} STATIC ${sources})

  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${name}" "${view}/${name}" SYMBOLIC)
  target_include_directories(butai_${name} PUBLIC "${view}")

  foreach(lower IN LISTS LAYER_USES)
    if(NOT TARGET butai_${lower})
      message(FATAL_ERROR "Layer ${name} uses ${lower}, which is not below it")
    endif()
    target_link_libraries(butai_${name} PUBLIC butai_${lower})
  endforeach()
  if(LAYER_PACKAGES)
    pkg_check_modules(PACKAGES_${name} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${LAYER_PACKAGES})
    list(APPEND LAYER_LIBRARIES PkgConfig::PACKAGES_${name})
  endif()
  target_link_libraries(butai_${name} PRIVATE butai_warnings ${LAYER_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY BUTAI_LAYERS butai_${name})
endfunction()

# butai_embed(LAYER SYMBOL DIRECTORY PATTERN...)
#
# Gives a layer `const EmbeddedFile SYMBOL[]`: the matching files, named relative to DIRECTORY.
function(butai_embed layer symbol directory)
  set(root "${PROJECT_SOURCE_DIR}/${directory}")
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(output "${PROJECT_BINARY_DIR}/embedded/${symbol}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DROOT=${root}" "-DFILES=${files}"
            "-DOUTPUT=${output}" -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS ${files} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    VERBATIM)
  target_sources(butai_${layer} PRIVATE "${output}")
endfunction()
