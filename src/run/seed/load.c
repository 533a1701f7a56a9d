/* Loads a seed into its table, unless that is proven to change nothing. */
#include "run/seed/ahead.h"
#include "run/seed/gate.h"
#include "run/seed/lines.h"
#include "run/seed/proofs.h"
#include "run/state.h"

enum { PROGRESS_ROWS = 200000 }; /* fewer load too fast for a bar */

/* Passes batches on, and reports how far they have come. */
typedef struct {
    BatchStream base;
    BatchStream *rows;
    Task *task;
    int64_t done;
} Meter;

static bool meter_next(BatchStream *stream, ArrowArray *out, Diagnostics *diags) {
    Meter *meter = (Meter *)stream;
    if (!meter->rows->next(meter->rows, out, diags))
        return false;
    if (out->release && stream->rows >= PROGRESS_ROWS) {
        meter->done += out->length;
        task_progress(meter->task, (double)meter->done / (double)stream->rows);
    }
    return true;
}

static bool replace_table(Task *task, void *data) {
    Seed *seed = data;
    CatalogEntry existing;
    if (!task_existing(task, &existing))
        return false;
    g_autoptr(BatchStream) rows = seed_stream(seed);
    Meter meter = {{rows->columns, rows->rows, rows->bytes, meter_next, NULL}, rows, task, 0};
    Replacement replacement = task_replacement(task, RELATION_TABLE, existing);
    replacement.rows = &meter.base;
    replacement.state = task_state(task, seed_loaded_hash(seed).hex);
    seed_gate_install(task, &replacement);
    return task_replace(task, &replacement, NULL);
}

static bool load_file(Task *task, SeedLoad *out) {
    g_autoptr(Seed) seed = seed_ahead_open(task);
    if (!seed)
        return false;
    *out = (SeedLoad){seed_row_count(seed), seed_dropped_rows(seed), task->diags->warnings > 0};
    if (!task_transact(task, replace_table, seed)) {
        seed_lines_of_error(seed, task->node->seed, task->diags);
        return false;
    }
    seed_proofs_record(task, seed_loaded_hash(seed), *out);
    return true;
}

/* For a seed that models need and that was not asked for: a table that exists is left alone. */
static bool keep_if_present(Task *task) {
    const Node *node = task->node;
    CatalogEntry existing;
    Hash hash;
    if (!task_lookup(task, node, &existing))
        return false;
    if (existing.kind == RELATION_NONE)
        return true;
    if (!seed_hash(task->run->project->workspace, node->path, node->seed, &hash, task->diags))
        return false;
    task->result->unchanged = true;
    g_autoptr(json_t) state = state_parse(existing.state);
    if (g_strcmp0(json_get_text(state, "definition"), hash.hex) == 0) {
        task_note(task, "already loaded"); /* and not "unchanged", which takes a proof */
        return true;
    }
    bool fails = task->run->options->warn_error;
    task_note(task, "out of date");
    Diagnostic *stale =
        diag_at(task->diags, fails ? SEVERITY_ERROR : SEVERITY_WARNING, node_location(node),
                "the table of seed \"%s\" is out of date", node->name);
    diag_hint(stale, "`smelt seed%s` loads the file as it is now",
              existing.state ? "" : " --adopt");
    return !fails;
}

static bool take_sample(Task *task) {
    size_t limit = task->run->options->show_rows;
    if (limit == 0)
        return true;
    Session *session = task_session(task);
    const char *sql =
        arena_printf(task->arena, "SELECT * FROM %s LIMIT %zu", task_relation(task), limit);
    if (session)
        task->result->sample =
            session_rows(session, task_result_arena(task), sql, limit, task->diags);
    return task->result->sample != NULL;
}

bool seed_run(Task *task) {
    NodeResult *result = task->result;
    if (task->run->only_if_absent[task->node->index]) {
        bool ok = keep_if_present(task);
        if (!ok || result->unchanged)
            return ok;
    }
    SeedLoad load;
    result->unchanged = seed_proofs_check(task, &load);
    if (!result->unchanged && !load_file(task, &load))
        return false;
    result->rows = load.rows;
    if (load.dropped_rows > 0)
        task_note(task, "%" G_GINT64_FORMAT " blank row%s dropped%s", load.dropped_rows,
                  text_plural(load.dropped_rows), result->unchanged ? ", unchanged" : "");
    return take_sample(task);
}
