# Each C file here is one GLib test program, which tests/test_unit.py runs.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE smelt-core)
  add_dependencies(unit-tests ${name})
endforeach()
