foreach(timer frame_timer field_timer)
  add_executable(${timer} EXCLUDE_FROM_ALL ${timer}.c)
  target_link_libraries(${timer} PRIVATE -Wl,--whole-archive butai_cli -Wl,--no-whole-archive
                        butai_warnings)
endforeach()
