/* One side of a comparison: a seed's file, or its table. */
#pragma once

#include "engine/engine.h"
#include "seed/seed.h"

typedef struct {
    Columns columns; /* as they are or would be in the table */
    Seed *seed;      /* NULL for a table */
    /* A table's engine; for a file, the engine that converts its values, or NULL. */
    Session *session;
    Relation relation;
    bool *as_text; /* by column: the values are the engine's text for them */
    bool is_ordered;
} Version;

/* `session` may be NULL. The seed dies with the arena. */
bool version_of_file(const Workspace *workspace, const char *path, const SeedSettings *settings,
                     Session *session, Arena *arena, Version *out, Diagnostics *diags);
bool version_of_table(Session *session, Relation relation, Arena *arena, Version *out,
                      Diagnostics *diags);

/* Some consecutive rows of a version. */
typedef struct {
    Columns columns; /* as the batch has them */
    int64_t first_row;
    ArrowArray batch;
    const char ***converted; /* by column and row: text in place of the batch's value; or NULL */
} RowBlock;

/* Calls `visit` on all the rows, in order. */
typedef void BlockVisitor(const RowBlock *block, void *data);
bool version_scan(const Version *version, BlockVisitor *visit, void *data, Diagnostics *diags);

/* Sets `out` to a cell's text. Returns false for NULL. */
bool version_cell_text(const RowBlock *block, unsigned column, int64_t row, GString *out);
