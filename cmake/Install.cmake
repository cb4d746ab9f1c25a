# What `cmake --install` lays out; docs/installing.md lists it. Every path within it is relative, so
# the prefix can be chosen late, or moved.
include(GNUInstallDirs)
set(home lib/butai)
set(BUTAI_ZSH_DIRECTORY "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" CACHE STRING
    "Where zsh's completions go")

# `butai` finds the runtime beside its real file, so the folder of commands gets only a link.
set_target_properties(butai PROPERTIES INSTALL_RPATH $ORIGIN/lib)
install(TARGETS butai DESTINATION ${home})

set(made "${PROJECT_BINARY_DIR}/for-install")
file(MAKE_DIRECTORY "${made}")
file(CREATE_LINK ../${home}/butai "${made}/butai" SYMBOLIC)
install(FILES "${made}/butai" DESTINATION bin)
# Of the runtime's libraries it takes only this one, which no distribution has.
cmake_path(GET WGPU_LIBRARY FILENAME wgpu)
file(CREATE_LINK ../runtime/lib/${wgpu} "${made}/${wgpu}" SYMBOLIC)
install(FILES "${made}/${wgpu}" DESTINATION ${home}/lib)

# In the build tree the runtime is mostly links to this machine's files. Installed, it is a copy of
# them that later updates cannot put out of step with each other or with their licences.
install(CODE "set(from \"${PROJECT_BINARY_DIR}/runtime\")
              set(to \"\${CMAKE_INSTALL_PREFIX}/${home}/runtime\")")
install(CODE [[
  if(NOT EXISTS "${from}/game")
    message(FATAL_ERROR "The player is not built; run `cmake --build` first")
  endif()
  # Whatever an earlier version left there would go into every game.
  file(REMOVE_RECURSE "$ENV{DESTDIR}${to}")
  file(GLOB_RECURSE names RELATIVE "${from}" "${from}/*/*")
  foreach(name IN LISTS names)
    get_filename_component(real "${from}/${name}" REALPATH)
    file(INSTALL DESTINATION "${to}" TYPE FILE RENAME "${name}" MESSAGE_NEVER FILES "${real}")
  endforeach()
  file(INSTALL DESTINATION "${to}" TYPE PROGRAM FILES "${from}/game")
]])

# install_printed(DESTINATION NAME ARGUMENT...): a file that `butai` prints.
function(install_printed destination name)
  add_custom_command(OUTPUT "${made}/${name}" DEPENDS butai
                     COMMAND butai ${ARGN} > "${made}/${name}.new"
                     COMMAND "${CMAKE_COMMAND}" -E rename "${made}/${name}.new" "${made}/${name}")
  target_sources(printed PRIVATE "${made}/${name}")
  string(REGEX REPLACE "[.]bash$" "" installed "${name}")
  install(FILES "${made}/${name}" DESTINATION "${destination}" RENAME "${installed}")
endfunction()
add_custom_target(printed ALL)
install_printed("${CMAKE_INSTALL_MANDIR}/man1" butai.1 man)
install_printed("${CMAKE_INSTALL_DATADIR}/bash-completion/completions" butai.bash completions bash)
install_printed("${BUTAI_ZSH_DIRECTORY}" _butai completions zsh)
install_printed("${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" butai.fish completions fish)

# The manual, with what it links to.
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs editors examples std DESTINATION "${CMAKE_INSTALL_DOCDIR}"
        REGEX "/(__pycache__|node_modules|[.]gitignore)$" EXCLUDE)
