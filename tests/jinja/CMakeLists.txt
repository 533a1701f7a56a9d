add_executable(jinja-render EXCLUDE_FROM_ALL render.c)
target_link_libraries(jinja-render PRIVATE smelt-core)
add_dependencies(unit-tests jinja-render)
