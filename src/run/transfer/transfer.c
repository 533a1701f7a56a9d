/* Finds the inputs that have to be copied, and sees that each is copied once. */
#include "run/transfer/transfer.h"

#include "run/state.h"
#include "run/transfer/copy.h"

/* One copy's fate in this run. */
typedef struct {
    GMutex lock; /* held while it is made, so that its other readers wait */
    bool tried, moved;
    Diagnostics diags;
} Attempt;

struct Transfers {
    GMutex lock;
    GHashTable *attempts; /* "target\nnode id" -> Attempt */
};

static bool on_other_database(const Node *node, const Target *target) {
    return node->target != target &&
           strcmp(target_database_key(node->target), target_database_key(target)) != 0;
}

static bool has_relation(const Node *node) {
    return node_is_stored(node) || node->kind == NODE_SOURCE;
}

static void attempt_free(void *data) {
    Attempt *attempt = data;
    g_mutex_clear(&attempt->lock);
    diagnostics_clear(&attempt->diags);
    g_free(attempt);
}

static bool spans_databases(const Project *project) {
    LIST_EACH (Node, node, project->nodes)
        if (on_other_database(node, project->target))
            return true;
    return false;
}

Transfers *transfers_new(const Project *project) {
    if (!spans_databases(project))
        return NULL;
    Transfers *transfers = g_new(Transfers, 1);
    g_mutex_init(&transfers->lock);
    transfers->attempts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, attempt_free);
    return transfers;
}

void transfers_free(Transfers *transfers) {
    if (!transfers)
        return;
    g_hash_table_unref(transfers->attempts);
    g_mutex_clear(&transfers->lock);
    g_free(transfers);
}

/* The relations on other databases that the node's SQL names, also by way of the ephemeral models
 * and functions that become part of it. A unit test has mocks in their place. */
static GPtrArray *foreign_inputs(const Node *reader) {
    GPtrArray *inputs = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (reader->kind != NODE_UNIT_TEST)
        g_ptr_array_add(parts, (Node *)reader);
    for (unsigned i = 0; i < parts->len; i++) {
        LIST_EACH (Reference, reference, ((Node *)parts->pdata[i])->references) {
            Node *node = reference->node;
            if (!g_hash_table_add(seen, node))
                continue;
            if (!has_relation(node))
                g_ptr_array_add(parts, node);
            else if (on_other_database(node, reader->target))
                g_ptr_array_add(inputs, node);
        }
    }
    return inputs;
}

bool transfer_is_needed(const Node *node) {
    g_autoptr(GPtrArray) inputs = foreign_inputs(node);
    return inputs->len > 0;
}

static Attempt *find_attempt(Transfers *transfers, const Node *input, const Target *target) {
    g_autofree char *key = g_strconcat(target->name, "\n", input->id, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transfers->lock);
    Attempt *attempt = g_hash_table_lookup(transfers->attempts, key);
    if (!attempt) {
        attempt = g_new0(Attempt, 1);
        g_mutex_init(&attempt->lock);
        g_hash_table_insert(transfers->attempts, g_steal_pointer(&key), attempt);
    }
    return attempt;
}

/* Every reader is told the same, whichever of them did the work. */
static const Attempt *attempt_copy(Task *task, const Node *input) {
    const Target *target = task->node->target;
    Attempt *attempt = find_attempt(task->run->transfers, input, target);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&attempt->lock);
    if (!attempt->tried && !transfer_copy_refresh(task, input, &attempt->moved, &attempt->diags)) {
        Diagnostic *error = diagnostics_first_error(&attempt->diags);
        g_autofree char *cause = error->message;
        error->message = g_strdup_printf("cannot copy \"%s\" from target \"%s\" to \"%s\": %s",
                                         input->name, input->target->name, target->name, cause);
        engine_forget_offsets(&attempt->diags);
    }
    attempt->tried = true;
    diagnostics_copy(task->diags, &attempt->diags);
    return attempt;
}

static Span first_mention(const Node *reader, const Node *input) {
    LIST_EACH (Reference, reference, reader->references)
        if (reference->node == input)
            return reference->span;
    return reader->span;
}

bool transfer_inputs(Task *task) {
    if (!task->run->transfers)
        return true;
    g_autoptr(GPtrArray) inputs = foreign_inputs(task->node);
    GPtrArray *moved = arena_list(task->arena);
    LIST_EACH (Node, input, inputs) {
        const Attempt *attempt = attempt_copy(task, input);
        if (attempt->diags.errors) {
            mapped_text_locate(NULL, first_mention(task->node, input), task->diags);
            return false;
        }
        if (attempt->moved)
            g_ptr_array_add(moved, (char *)input->name);
    }
    if (moved->len)
        task_note(task, "copied %s", arena_join(task->arena, moved, ", "));
    return true;
}

const char *transfer_reference(Compilation *compilation, const Node *node) {
    const Task *task = compilation->data;
    const Target *target = task->node ? task->node->target : task->run->project->target;
    if (!has_relation(node) || !on_other_database(node, target))
        return NULL;
    g_autoptr(GPtrArray) inputs = task->node ? foreign_inputs(task->node) : g_ptr_array_new();
    if (!g_ptr_array_find(inputs, node, NULL))
        diag_hint(diag_error(compilation->diags, NO_SPAN,
                             "a hook on target \"%s\" cannot read \"%s\", which is on \"%s\"",
                             target->name, node->name, node->target->name),
                  "read it in a model, which gets a copy");
    return dialect_relation(target->dialect, compilation->arena,
                            transfer_copy_relation(compilation->arena, node, target));
}

const char *transfer_mark_state(Task *task, const char *state) {
    if (!state || !task->run->transfers)
        return state;
    g_autoptr(json_t) marked = state_parse(state);
    g_autofree char *build = g_uuid_string_random();
    json_object_set_new(marked, STATE_BUILD, json_string(build));
    return state_text(task->arena, "", marked);
}
