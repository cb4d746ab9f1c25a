# runtime/game: the player that `butai build` ships. It takes the few files of `cli` that know no
# compiler, and can neither include nor link `lang`, `check` or the tools.
add_executable(game main.c ../arguments.c ../built.c ../launch.c ../start.c)
target_include_directories(game PRIVATE "${PROJECT_BINARY_DIR}/layers/cli")
target_link_libraries(game PRIVATE butai_player butai_warnings)
target_compile_definitions(game PRIVATE BUTAI_VERSION="${PROJECT_VERSION}")

# An RPATH, unlike a RUNPATH, also serves the libraries' own needs. cmake/runtime.sh explains the
# order.
set(search $ORIGIN/lib /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib
           $ORIGIN/lib/fallback)
target_link_options(game PRIVATE -Wl,--as-needed,--disable-new-dtags
                    $<$<NOT:$<BOOL:${BUTAI_SANITIZE}>>:-s>)
set(script "${PROJECT_SOURCE_DIR}/cmake/runtime.sh")
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/runtime"
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${search}"
                      LINK_DEPENDS "${script}")
add_custom_command(TARGET game POST_BUILD VERBATIM
                   COMMAND "${script}" $<TARGET_FILE:game> "${WGPU_LIBRARY}"
                           "${BUTAI_FONT_DIRECTORY}" "${PROJECT_SOURCE_DIR}/LICENSE")
