add_executable(frame_timer EXCLUDE_FROM_ALL frame_timer.c)
target_link_libraries(frame_timer PRIVATE -Wl,--whole-archive butai_cli -Wl,--no-whole-archive
                      butai_warnings)
