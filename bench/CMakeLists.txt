foreach(timer actor_timer frame_timer field_timer)
  add_executable(${timer} EXCLUDE_FROM_ALL ${timer}.c)
  target_link_libraries(${timer} PRIVATE butai_cli butai_warnings)
endforeach()
