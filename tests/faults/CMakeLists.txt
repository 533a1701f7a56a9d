add_library(inject MODULE EXCLUDE_FROM_ALL inject.c)
target_link_libraries(inject PRIVATE smelt-base)
add_dependencies(unit-tests inject)
