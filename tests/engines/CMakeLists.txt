add_executable(arrow_relay EXCLUDE_FROM_ALL arrow_relay.c)
target_link_libraries(arrow_relay PRIVATE smelt-ipc)
add_dependencies(unit-tests arrow_relay)
