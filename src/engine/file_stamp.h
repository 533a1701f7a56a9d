/* Proof that nothing has written to a DuckDB file, taken without loading DuckDB. */
#pragma once

#include "engine/target.h"

enum { DUCKDB_HEADER_BYTES = 3 * 4096 };

typedef struct FileStamper FileStamper;

/* NULL unless the target is a file. Closing any descriptor of a file drops this process's lock on
 * it, so a stamper must not be freed while its database is open. */
FileStamper *file_stamper_new(const Target *target);
void file_stamper_free(FileStamper *stamper);

/* Text, which the caller frees, that is different after any write to the database and the same
 * after any read. NULL if there is no such proof. */
char *file_stamper_stamp(FileStamper *stamper);
