/* The file holds {"version", "targets": {name: {"stamp", "tables": {relation: proof}}}}, and a
 * proof is {"input", "stamp", "rows", "dropped_rows", "warned"}. */
#include "run/seed/proofs.h"

#include "base/json.h"
#include "engine/file_stamp.h"
#include "seed/seed.h"

enum { FORMAT_VERSION = 1 };

struct SeedProofs {
    const Run *run;
    char *path;
    json_t *file;
    json_t *known;        /* this target's part of `file` */
    json_t *tables;       /* its proofs; read-only while nodes run */
    FileStamper *stamper; /* or NULL, where each table has a stamp */
    const char *catalog;  /* the name of the stamped file's database */
    bool may_skip;
    /* By node index. A task touches only its own. */
    enum { UNHASHED, SAME_INPUT, OTHER_INPUT } * inputs;
    json_t **fresh; /* the proofs of this run's loads */
};

/* Any hook may write to any table. Where there is one stamp for all tables, the outcome must not
 * depend on whether a hook happens to run before another seed is looked at. */
static bool hooks_may_precede(const Run *run) {
    LIST_EACH (const Node, node, run->nodes)
        if (node->kind == NODE_SEED && node_has_hooks(node))
            return true;
    return list_length(run->project->on_run_start) > 0;
}

SeedProofs *seed_proofs_new(const Run *run) {
    const Project *project = run->project;
    SeedProofs *proofs = g_new0(SeedProofs, 1);
    proofs->run = run;
    proofs->path = g_build_filename(project->target_folder, "seed_proofs.json", NULL);
    proofs->file = json_state_read(project->workspace, proofs->path, FORMAT_VERSION);
    proofs->known = json_state_section(proofs->file, project->target->name, JSON_OBJECT);
    proofs->tables = json_member(proofs->known, "tables", JSON_OBJECT);
    proofs->stamper = file_stamper_new(project->target);
    if (proofs->stamper)
        proofs->catalog = target_duckdb_catalog(run->arena, project->target->location);
    proofs->may_skip = !proofs->stamper || !hooks_may_precede(run);
    proofs->inputs = g_malloc0_n(project->nodes->len, sizeof *proofs->inputs);
    proofs->fresh = g_new0(json_t *, project->nodes->len);
    seed_proofs_confirm(proofs);
    return proofs;
}

void seed_proofs_free(SeedProofs *proofs) {
    if (!proofs)
        return;
    for (unsigned i = 0; i < proofs->run->project->nodes->len; i++)
        json_decref(proofs->fresh[i]);
    file_stamper_free(proofs->stamper);
    json_decref(proofs->file);
    g_free(proofs->fresh);
    g_free(proofs->inputs);
    g_free(proofs->path);
    g_free(proofs);
}

static bool has_stamp(const json_t *holder, const char *stamp) {
    return stamp && g_strcmp0(json_get_text(holder, "stamp"), stamp) == 0;
}

void seed_proofs_confirm(SeedProofs *proofs) {
    if (!proofs->stamper || json_object_size(proofs->tables) == 0)
        return;
    g_autofree char *stamp = file_stamper_stamp(proofs->stamper);
    if (!has_stamp(proofs->known, stamp))
        json_object_clear(proofs->tables);
}

static const char *table_key(const Node *node, Arena *arena) {
    return dialect_relation_key(node->target->dialect, arena, node->relation);
}

static void append_field(GString *out, const char *text) {
    g_string_append_len(out, text ? text : "", text ? (gssize)strlen(text) + 1 : 1);
}

/* All that a load depends on: the seed's hash, this release, and what is applied to the table. */
static Hash input_hash(const Node *node, Hash seed_hash) {
    g_autoptr(GString) input = g_string_new(SMELT_VERSION);
    append_field(input, seed_hash.hex);
    append_field(input, node->persist_description ? node->description : NULL);
    LIST_EACH (const ColumnInfo, column, node->persist_column_descriptions ? node->columns : NULL) {
        append_field(input, column->name);
        append_field(input, column->description);
    }
    LIST_EACH (const Grant, grant, node->grants) {
        append_field(input, grant->privilege);
        LIST_EACH (const char, grantee, grant->grantees)
            append_field(input, grantee);
    }
    return text_hash(input->str, input->len);
}

/* The stamp of a file says nothing of the databases that are attached to it. */
static bool is_provable(const SeedProofs *proofs, const Node *node) {
    const Target *target = proofs->run->project->target;
    bool attached = node->relation.catalog && g_strcmp0(node->relation.catalog, proofs->catalog);
    return node->kind == NODE_SEED && node->target == target && !node_has_hooks(node) &&
           !node->sql_header && !(proofs->stamper && attached);
}

static const json_t *usable_proof(const SeedProofs *proofs, const Node *node) {
    const Run *run = proofs->run;
    if (!proofs->may_skip || !is_provable(proofs, node) ||
        node_is_refreshed(node, run->options->full_refresh))
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    const json_t *proof = json_object_get(proofs->tables, table_key(node, arena));
    return run->options->warn_error && json_is_true(json_object_get(proof, "warned")) ? NULL
                                                                                      : proof;
}

bool seed_proofs_may_hold(const SeedProofs *proofs, const Node *node) {
    return usable_proof(proofs, node) && proofs->inputs[node->index] != OTHER_INPUT;
}

/* The node's proof, if it holds in all but the stamp of its table. */
static const json_t *find_proof(SeedProofs *proofs, const Node *node) {
    const Run *run = proofs->run;
    const json_t *proof = usable_proof(proofs, node);
    if (!proof)
        return NULL;
    if (proofs->inputs[node->index] == UNHASHED) {
        Hash hash;
        bool same = seed_hash(run->project->workspace, node->path, node->seed, &hash, NULL) &&
                    g_strcmp0(json_get_text(proof, "input"), input_hash(node, hash).hex) == 0;
        proofs->inputs[node->index] = same ? SAME_INPUT : OTHER_INPUT;
    }
    return proofs->inputs[node->index] == SAME_INPUT ? proof : NULL;
}

bool seed_proofs_cover_run(SeedProofs *proofs) {
    const Run *run = proofs->run;
    if (!proofs->stamper || run->options->show_rows || list_length(run->project->on_run_end) ||
        list_length(run->project->on_run_start))
        return false;
    LIST_EACH (const Node, node, run->nodes)
        if (!find_proof(proofs, node))
            return false;
    return true;
}

static char *table_stamp(Task *task) {
    Session *session = task_session(task);
    return session && session_ops(session)->table_stamp
               ? session_ops(session)->table_stamp(session, task->node->relation)
               : NULL;
}

bool seed_proofs_check(Task *task, SeedLoad *out) {
    SeedProofs *proofs = task->run->seed_proofs;
    const json_t *proof = find_proof(proofs, task->node);
    if (!proof)
        return false;
    *out = (SeedLoad){json_integer_value(json_object_get(proof, "rows")),
                      json_integer_value(json_object_get(proof, "dropped_rows")), false};
    if (proofs->stamper)
        return !g_atomic_int_get(&task->run->ran_user_sql);
    g_autofree char *stamp = table_stamp(task);
    return has_stamp(proof, stamp);
}

void seed_proofs_record(Task *task, Hash hash, SeedLoad load) {
    SeedProofs *proofs = task->run->seed_proofs;
    if (!is_provable(proofs, task->node))
        return;
    g_autofree char *stamp = proofs->stamper ? NULL : table_stamp(task);
    if (proofs->stamper || stamp)
        proofs->fresh[task->node->index] =
            json_pack("{ss ss* sI sI sb}", "input", input_hash(task->node, hash).hex, "stamp",
                      stamp, "rows", (json_int_t)load.rows, "dropped_rows",
                      (json_int_t)load.dropped_rows, "warned", load.warned);
}

/* Replaces or drops the proof of each table that the run may have written. */
static void update_tables(SeedProofs *proofs) {
    g_autoptr(Arena) arena = arena_new();
    LIST_EACH (const Node, node, proofs->run->nodes) {
        const NodeResult *result = &proofs->run->results[node->index];
        if (!node->relation.name || result->unchanged || result->status == STATUS_SKIPPED)
            continue;
        if (proofs->fresh[node->index])
            json_object_set_nocheck(proofs->tables, table_key(node, arena),
                                    proofs->fresh[node->index]);
        else
            json_object_del(proofs->tables, table_key(node, arena));
    }
}

void seed_proofs_save(SeedProofs *proofs, Diagnostics *diags) {
    g_autoptr(json_t) before = json_deep_copy(proofs->known);
    update_tables(proofs);
    if (proofs->stamper && g_atomic_int_get(&proofs->run->ran_user_sql))
        json_object_clear(proofs->tables);
    if (proofs->stamper && json_object_size(proofs->tables) > 0) {
        g_autofree char *stamp = file_stamper_stamp(proofs->stamper);
        json_object_set_new(proofs->known, "stamp", json_text(stamp));
    }
    if (!json_equal(before, proofs->known))
        json_file_write(proofs->run->project->workspace, proofs->path, proofs->file, diags);
}
