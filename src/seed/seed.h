/* The one seed reader: a delimited text file in, typed columns and Arrow batches out. */
#pragma once

#include "base/batch.h"
#include "base/text.h"
#include "seed/settings.h"

/* The length of the ending that makes `path` a seed (.csv, .tsv, .csv.gz, any case), or 0. */
size_t seed_suffix_length(const char *path);

typedef struct Seed Seed;

/* Reads every row of the file, or of the workspace's unsaved text for it, and settles the types.
 * Warnings and notes about the file come from here. `settings` must outlive the seed. */
Seed *seed_open(const Workspace *workspace, const char *path, const SeedSettings *settings,
                Diagnostics *diags);
void seed_close(Seed *seed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Seed, seed_close)

Columns seed_columns(const Seed *seed);
int64_t seed_row_count(const Seed *seed);
/* Blank rows that were left out. */
int64_t seed_dropped_rows(const Seed *seed);
/* Why a column is text although it may not look it, as in "02134 has a leading zero"; or NULL. */
const char *seed_type_reason(const Seed *seed, unsigned column);

/* The rows in file order, converted ahead on other threads. It fails if the file has changed since
 * seed_open. The seed must outlive the stream. */
BatchStream *seed_stream(Seed *seed);

/* Where a cell stands in the file. Rows count from 0, as the stream gives them. Cells near one
 * another are found quickly. */
Location seed_cell_location(Seed *seed, int64_t row, unsigned column);

/* A hash of the file's bytes and of the settings: all that a load depends on. It is much cheaper
 * than seed_open. seed_loaded_hash is the same hash, of the bytes that `seed` was opened on. */
bool seed_hash(const Workspace *workspace, const char *path, const SeedSettings *settings,
               Hash *out, Diagnostics *diags);
Hash seed_loaded_hash(const Seed *seed);
/* A hash of the settings alone. */
Hash seed_settings_hash(const SeedSettings *settings);

/* The text of a sidecar that pins the types of every column. The caller frees it. The warnings
 * that it mends leave `diags`, which is the list that seed_open was given, or NULL. */
char *seed_sidecar_text(Seed *seed, Diagnostics *diags);
