#include "run/connections.h"

#include "base/interrupt.h"
#include "run/doubts.h"
#include "run/writer_lock.h"

#include <string.h>
#include <sys/stat.h>

enum {
    WATCH_INTERVAL = 50 * G_TIME_SPAN_MILLISECOND,
    INTERRUPT_INTERVAL = 500 * G_TIME_SPAN_MILLISECOND,
    LARGE_SEED_BYTES = 16 << 20,
};

typedef struct {
    Target target;
    EngineAccess access;
    Engine *engine;      /* NULL if it could not be opened, */
    Diagnostics failure; /* and then why not */
    WriterLock *lock;    /* or NULL */
    GPtrArray *sessions; /* by worker; an entry may be NULL */
} Database;

typedef struct {
    bool prepared;
    GHashTable *entries;  /* relation key -> CatalogEntry; NULL until listed */
    unsigned listed;      /* when, by the time of the doubts */
    GHashTable *verified; /* relation key -> when that entry alone was read again */
} Schema;

struct Connections {
    const Project *project;
    EngineAccess access;
    GMutex lock; /* over the databases and their sessions */
    GPtrArray *databases;
    GThread *watcher;
    GCond closing;
    bool closed;

    GMutex catalog_lock; /* over all below */
    Arena *arena;
    GHashTable *schemas;
    Doubts doubts;
};

Connections *connections_new(const Project *project, EngineAccess access) {
    Connections *connections = g_new0(Connections, 1);
    connections->project = project;
    connections->access = access;
    connections->arena = arena_new();
    connections->databases = arena_list(connections->arena);
    connections->schemas = arena_string_map(connections->arena);
    connections->doubts = doubts_new(connections->arena);
    g_mutex_init(&connections->lock);
    g_mutex_init(&connections->catalog_lock);
    g_cond_init(&connections->closing);
    return connections;
}

/* A signal handler may not call an engine, so this thread does. It repeats itself, because a
 * statement that was just about to start would miss a single interrupt. */
static void *watch_for_interrupt(void *data) {
    Connections *connections = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->lock);
    while (!connections->closed) {
        bool raised = interrupt_raised();
        LIST_EACH (Database, database, raised ? connections->databases : NULL)
            LIST_EACH (Session, session, database->sessions)
                if (session)
                    session_ops(session)->interrupt(session);
        g_cond_wait_until(&connections->closing, &connections->lock,
                          g_get_monotonic_time() + (raised ? INTERRUPT_INTERVAL : WATCH_INTERVAL));
    }
    return NULL;
}

bool connections_close(Connections *connections, Diagnostics *diags) {
    g_mutex_lock(&connections->lock);
    connections->closed = true;
    g_cond_signal(&connections->closing);
    g_mutex_unlock(&connections->lock);
    g_clear_pointer(&connections->watcher, g_thread_join);
    bool ok = true;
    LIST_EACH (Database, database, connections->databases) {
        g_ptr_array_unref(database->sessions);
        ok &= engine_close(database->engine, diags);
        g_clear_pointer(&database->lock, writer_lock_release);
        diagnostics_clear(&database->failure);
        g_free(database);
    }
    g_ptr_array_set_size(connections->databases, 0);
    return ok;
}

void connections_free(Connections *connections) {
    if (!connections)
        return;
    connections_close(connections, NULL);
    g_mutex_clear(&connections->lock);
    g_mutex_clear(&connections->catalog_lock);
    g_cond_clear(&connections->closing);
    arena_free(connections->arena);
    g_free(connections);
}

static bool is_bulky(const Project *project, const Target *target) {
    bool has_large_seed = false;
    LIST_EACH (const Node, node, project->nodes) {
        if (node_has_hooks(node))
            return false;
        if (has_large_seed || node->kind != NODE_SEED || node->target != target)
            continue;
        g_autofree char *path = workspace_path(project->workspace, node->path);
        struct stat info;
        has_large_seed = stat(path, &info) == 0 && info.st_size >= LARGE_SEED_BYTES;
    }
    return has_large_seed && !list_length(project->on_run_start) &&
           !list_length(project->on_run_end);
}

static Database *find_database(Connections *connections, const Target *target,
                               EngineAccess access) {
    LIST_EACH (Database, database, connections->databases)
        if (database->access == access &&
            strcmp(target_database_key(&database->target), target_database_key(target)) == 0)
            return database;
    Database *database = g_new(Database, 1);
    *database = (Database){
        *target, access, .sessions = g_ptr_array_new_with_free_func((GDestroyNotify)session_close)};
    database->target.is_bulky = access == ACCESS_WRITE && is_bulky(connections->project, target);
    if (access != ACCESS_WRITE || target->dialect->locks_writers ||
        (database->lock = writer_lock_take(connections->project, target, &database->failure)))
        database->engine = engine_open(&database->target, access, &database->failure);
    g_ptr_array_add(connections->databases, database);
    if (!connections->watcher)
        connections->watcher = g_thread_new("interrupts", watch_for_interrupt, connections);
    return database;
}

static Session *find_session(Connections *connections, const Target *target, EngineAccess access,
                             unsigned worker, Diagnostics *diags) {
    g_mutex_lock(&connections->lock);
    Database *database = find_database(connections, target, access);
    g_ptr_array_set_size(database->sessions, (int)MAX(database->sessions->len, worker + 1));
    Session *session = database->sessions->pdata[worker];
    g_mutex_unlock(&connections->lock);
    if (!database->engine)
        diagnostics_copy(diags, &database->failure);
    if (session || !database->engine)
        return session;
    /* Outside the lock: workers connect to a server side by side. */
    session = database->engine->ops->connect(database->engine, diags);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->lock);
    return database->sessions->pdata[worker] = session;
}

Session *connections_session(Connections *connections, const Target *target, unsigned worker,
                             Diagnostics *diags) {
    return find_session(connections, target, connections->access, worker, diags);
}

Session *connections_scratch(Connections *connections, const Target *target, unsigned worker,
                             Diagnostics *diags) {
    return find_session(connections, target, ACCESS_SCRATCH, worker, diags);
}

static void discard(Connections *connections, Session *session) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->lock);
    unsigned worker;
    LIST_EACH (Database, database, connections->databases)
        if (g_ptr_array_find(database->sessions, session, &worker))
            database->sessions->pdata[worker] = NULL;
    session_close(session);
}

bool connections_begin(Session *session, Diagnostics *diags) {
    return !session_dialect(session)->transactions || session_run(session, diags, "BEGIN");
}

bool connections_end(Connections *connections, Session *session, bool ok, Diagnostics *diags) {
    if (!session_dialect(session)->transactions)
        return ok;
    if (ok && interrupt_check(diags) && session_run(session, diags, "COMMIT"))
        return true;
    /* Closing a session rolls back too. */
    if (!session_run(session, NULL, "ROLLBACK"))
        discard(connections, session);
    return false;
}

static Relation schema_of(Relation relation) {
    return (Relation){relation.catalog, relation.schema, NULL};
}

static Schema *find_schema(Connections *connections, const Target *target, Relation relation) {
    g_autoptr(Arena) scratch = arena_new();
    const char *key =
        arena_printf(scratch, "%s\n%s", target_database_key(target),
                     dialect_relation_key(target->dialect, scratch, schema_of(relation)));
    Schema *schema = g_hash_table_lookup(connections->schemas, key);
    if (!schema) {
        schema = arena_create(connections->arena, Schema);
        schema->verified = arena_string_map(connections->arena);
        g_hash_table_insert(connections->schemas, arena_strdup(connections->arena, key), schema);
    }
    return schema;
}

bool connections_prepare(Connections *connections, Session *session, Relation relation,
                         bool stores_state, Diagnostics *diags) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->catalog_lock);
    Schema *schema = find_schema(connections, session->engine->target, relation);
    if (!schema->prepared) {
        schema->prepared =
            session_ops(session)->prepare(session, schema_of(relation), stores_state, diags);
        schema->entries = NULL;
    }
    return schema->prepared;
}

static GHashTable *list_schema(Session *session, Relation relation, Arena *arena,
                               Diagnostics *diags) {
    const GPtrArray *listed =
        session_ops(session)->list(session, schema_of(relation), arena, diags);
    GHashTable *entries = listed ? arena_string_map(arena) : NULL;
    LIST_EACH (CatalogEntry, entry, listed)
        g_hash_table_insert(
            entries, (char *)dialect_name_key(session_dialect(session), arena, entry->name), entry);
    return entries;
}

static void put_entry(Arena *arena, Schema *schema, const char *key, CatalogEntry entry) {
    CatalogEntry *copy = arena_create(arena, CatalogEntry);
    *copy = entry;
    copy->name = arena_strdup(arena, entry.name);
    copy->state = arena_strdup(arena, entry.state);
    g_hash_table_insert(schema->entries, (char *)key, copy);
}

/* Takes only this entry from a new listing: the session may be in a transaction that does not see
 * what other workers have built since. */
static bool verify_entry(Connections *connections, Session *session, Schema *schema,
                         Relation relation, const char *key, Diagnostics *diags) {
    g_autoptr(Arena) scratch = arena_new();
    GHashTable *fresh = list_schema(session, relation, scratch, diags);
    if (!fresh)
        return false;
    const CatalogEntry *entry = g_hash_table_lookup(fresh, key);
    if (entry)
        put_entry(connections->arena, schema, key, *entry);
    else
        g_hash_table_remove(schema->entries, key);
    g_hash_table_insert(schema->verified, (char *)key, GUINT_TO_POINTER(connections->doubts.now));
    return true;
}

static bool refresh_entry(Connections *connections, Session *session, Schema *schema,
                          Relation relation, const char *key, Diagnostics *diags) {
    const Doubts *doubts = &connections->doubts;
    if (!schema->entries || schema->listed < doubts->of_all) {
        schema->entries = list_schema(session, relation, connections->arena, diags);
        schema->listed = doubts->now;
        return schema->entries;
    }
    unsigned verified = GPOINTER_TO_UINT(g_hash_table_lookup(schema->verified, key));
    return doubts_of_name(doubts, relation.name) <= MAX(schema->listed, verified) ||
           verify_entry(connections, session, schema, relation, key, diags);
}

bool connections_lookup(Connections *connections, Session *session, Relation relation,
                        CatalogEntry *out, Diagnostics *diags) {
    const Target *target = session->engine->target;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->catalog_lock);
    Schema *schema = find_schema(connections, target, relation);
    const char *key = dialect_name_key(target->dialect, connections->arena, relation.name);
    if (!refresh_entry(connections, session, schema, relation, key, diags))
        return false;
    const CatalogEntry *entry = g_hash_table_lookup(schema->entries, key);
    /* The user's SQL may have added an index, or dropped a relation and left its state behind. */
    bool ran_user_sql = connections->doubts.now > 0;
    *out =
        entry ? *entry : (CatalogEntry){.name = relation.name, .state = ran_user_sql ? "" : NULL};
    out->has_attachments |= entry && ran_user_sql;
    return true;
}

void connections_remember(Connections *connections, const Target *target, Relation relation,
                          RelationKind kind, const char *state) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->catalog_lock);
    Arena *arena = connections->arena;
    Schema *schema = find_schema(connections, target, relation);
    CatalogEntry entry = {
        .name = relation.name, .kind = kind, .state = state, .has_attachments = true};
    if (schema->entries)
        put_entry(arena, schema, dialect_name_key(target->dialect, arena, relation.name), entry);
}

void connections_doubt(Connections *connections, const char *sql) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&connections->catalog_lock);
    doubts_add(&connections->doubts, sql);
}
