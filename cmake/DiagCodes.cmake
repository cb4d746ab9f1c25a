# Writes the list of diagnostic codes from the headings of docs/diagnostics,
# so that none lacks a description.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/diagnostics/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(codes "")
foreach(page IN LISTS pages)
  file(STRINGS "${page}" headings ENCODING UTF-8 REGEX "^## [EW][0-9]+$")
  list(APPEND codes ${headings})
endforeach()
# In the order of their numbers, whatever their severity.
list(TRANSFORM codes REPLACE "## (.)(.*)" "\\2\\1")
list(SORT codes)
list(TRANSFORM codes REPLACE "([0-9]+)(.)" "X(\\2\\1)")
list(JOIN codes " " codes)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/base/diag_code_list.h"
     CONTENT "#define DIAG_CODES(X) ${codes}\n")
target_include_directories(butai_base SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")
