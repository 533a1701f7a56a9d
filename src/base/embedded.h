/* The files under src/ that are not C. The build puts them inside the program. */
#pragma once

#include "base/source.h"

/* Paths are relative to src/. Ended by an entry whose path is NULL. */
extern const Source embedded_files[];

/* The file must exist. */
const Source *embedded_file(const char *path);
