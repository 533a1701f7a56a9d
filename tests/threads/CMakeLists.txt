# smelt's libraries come before GLib in the search for a symbol, so these take the place of its own.
if(SMELT_SANITIZE MATCHES thread)
  target_sources(smelt-base PRIVATE glib_locks.c)
else()
  add_library(glib-locks OBJECT EXCLUDE_FROM_ALL glib_locks.c)
  target_link_libraries(glib-locks PRIVATE smelt-base)
endif()
