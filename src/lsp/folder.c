/* An open project: its snapshot, the drafts laid over it, and the check that replaces it. */
#include "base/path.h"
#include "frontend/frontend.h"
#include "lsp/server.h"

#include <sys/eventfd.h>

/* The pause before the whole project is checked. After an edit, the file's own diagnostics have
 * usually gone out already. */
enum { EDIT_PAUSE_MS = 150, DISK_PAUSE_MS = 30 };

struct Check {
    Folder *folder; /* the thread reads only what never changes in it */
    GThread *thread;
    Snapshot *snapshot;
    GHashTable *diagnostics;
    gint cancelled, done; /* atomic */
};

Document *folder_document(const Folder *folder, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, folder->root);
    return g_hash_table_lookup(folder->server->documents, absolute);
}

json_t *folder_uri(const Folder *folder, const char *path) {
    const Document *document = folder_document(folder, path);
    g_autofree char *absolute = g_canonicalize_filename(path, folder->root);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
    return json_text(document ? document->uri : uri);
}

/* The folder's open documents. The caller frees the list. */
static GPtrArray *open_documents(const Folder *folder) {
    GPtrArray *documents = g_ptr_array_new();
    GHashTableIter all;
    void *document;
    g_hash_table_iter_init(&all, folder->server->documents);
    while (g_hash_table_iter_next(&all, NULL, &document))
        if (((Document *)document)->folder == folder)
            g_ptr_array_add(documents, document);
    return documents;
}

/* A snapshot that has the editor's texts, and is not loaded yet. */
static Snapshot *snapshot_new(const Folder *folder) {
    Snapshot *snapshot = g_new0(Snapshot, 1);
    Workspace *workspace = snapshot->workspace = workspace_new(folder->root);
    g_hash_table_unref(workspace->unsaved);
    workspace->unsaved =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_atomic_rc_box_release);
    g_autoptr(GPtrArray) documents = open_documents(folder);
    LIST_EACH (const Document, document, documents)
        g_hash_table_insert(workspace->unsaved, g_strdup(document->path),
                            g_atomic_rc_box_acquire(document->text));
    return snapshot;
}

static void snapshot_load(Snapshot *snapshot, const Folder *folder) {
    snapshot->project =
        frontend_load(snapshot->workspace, &folder->server->options, &snapshot->diags);
    snapshot->analysis = analysis_new_cached(snapshot->project, folder->cache);
}

static void snapshot_free(void *pointer, G_GNUC_UNUSED void *data) {
    Snapshot *snapshot = pointer;
    analysis_free(snapshot->analysis);
    project_free(snapshot->project);
    workspace_free(snapshot->workspace);
    diagnostics_clear(&snapshot->diags);
    g_free(snapshot);
}

/* Freeing a large project takes longer than a keystroke may, so another thread does it. */
static void retire(Folder *folder, Snapshot *snapshot) {
    if (snapshot)
        g_thread_pool_push(folder->retired, snapshot, NULL);
}

/* Takes over a snapshot that shows every change so far. */
static void adopt(Folder *folder, Snapshot *snapshot) {
    retire(folder, folder->snapshot);
    folder->snapshot = snapshot;
    folder->outdated = false;
    analysis_set_impatient(snapshot->analysis);
    g_autoptr(GPtrArray) documents = open_documents(folder);
    LIST_EACH (Document, document, documents)
        document->seen = SEEN_FULLY;
}

static const Draft *lay_draft(Document *document) {
    const Draft *draft = analysis_edit(document->folder->snapshot->analysis, document->path,
                                       source_skip_bom(document->text));
    if (document->seen == SEEN_NONE)
        document->seen = draft && draft->complete ? SEEN_FULLY : SEEN_ALONE;
    return draft;
}

/* Lays the drafts that are missing, bar that of `focus`. False if they leave the snapshot behind.
 */
static bool catch_up(Folder *folder, const Document *focus) {
    if (!folder->snapshot || folder->outdated)
        return false;
    g_autoptr(GPtrArray) documents = open_documents(folder);
    LIST_EACH (Document, document, documents) {
        if (document != focus && document->seen == SEEN_NONE)
            lay_draft(document);
        if (document != focus && document->seen != SEEN_FULLY)
            return false;
    }
    return true;
}

static void refresh(Folder *folder, const Document *focus) {
    if (catch_up(folder, focus))
        return;
    Snapshot *snapshot = snapshot_new(folder);
    snapshot_load(snapshot, folder);
    folder->sole_change = NULL;
    adopt(folder, snapshot);
}

Snapshot *folder_snapshot(Folder *folder, Document *focus) {
    refresh(folder, focus);
    if (focus && focus->seen == SEEN_NONE)
        lay_draft(focus);
    return folder->snapshot;
}

void folder_report(Document *document) {
    Folder *folder = document->folder;
    document->undrafted = false;
    refresh(folder, document);
    const Draft *draft = lay_draft(document);
    if (!draft)
        return;
    g_auto(Diagnostics) diags = {0};
    diagnostics_copy(&diags, &draft->diags);
    analysis_report(folder->snapshot->analysis, draft->nodes, &diags);
    g_autoptr(GHashTable) by_path = publish_prepare(folder->snapshot, &diags);
    publish_file(folder, document->path, g_hash_table_lookup(by_path, document->path));
}

static void schedule_check(Folder *folder, int64_t pause_ms) {
    folder->sole_change = NULL;
    folder->check_due = g_get_monotonic_time() + pause_ms * G_TIME_SPAN_MILLISECOND;
    if (folder->check)
        g_atomic_int_set(&folder->check->cancelled, true);
}

void folder_recheck(Folder *folder) {
    schedule_check(folder, DISK_PAUSE_MS);
}

void folder_outdate(Folder *folder) {
    folder->outdated = true;
    folder_recheck(folder);
}

void folder_edit(Document *document) {
    document->seen = SEEN_NONE;
    document->unreported = document->undrafted = true;
    Folder *folder = document->folder;
    bool is_sole = !folder->check && (!folder->check_due || folder->sole_change == document);
    schedule_check(folder, EDIT_PAUSE_MS);
    folder->sole_change = is_sole ? document : NULL;
}

/* Whether the drafts of one document have said all that a check would. What only the whole project
 * shows about a file, such as a clash of names, is not in its draft. */
static bool check_is_needless(const Folder *folder) {
    const Document *document = folder->sole_change;
    if (!document || document->unreported)
        return false;
    LIST_EACH (const Diagnostic, diagnostic, folder->snapshot->diags.items)
        if (diagnostic->severity != SEVERITY_NOTE &&
            g_strcmp0(diagnostic->location.path, document->path) == 0)
            return false;
    return analysis_edit_is_local(folder->snapshot->analysis, document->path);
}

static void *run_check(void *data) {
    Check *check = data;
    Snapshot *snapshot = check->snapshot;
    snapshot_load(snapshot, check->folder);
    if (analysis_run(snapshot->analysis, ALL_KINDS, &check->cancelled)) {
        analysis_report(snapshot->analysis, snapshot->project->nodes, &snapshot->diags);
        check->diagnostics = publish_prepare(snapshot, &snapshot->diags);
    }
    g_atomic_int_set(&check->done, true);
    eventfd_write(check->folder->server->check_done, 1);
    return NULL;
}

static void start_check(Folder *folder) {
    Check *check = folder->check = g_new(Check, 1);
    *check = (Check){.folder = folder, .snapshot = snapshot_new(folder)};
    check->thread = g_thread_new("check", run_check, check);
}

static void check_free(Check *check) {
    g_atomic_int_set(&check->cancelled, true);
    g_thread_join(check->thread);
    retire(check->folder, check->snapshot);
    g_clear_pointer(&check->diagnostics, g_hash_table_unref);
    g_free(check);
}

bool folder_advance(Folder *folder) {
    Check *check = folder->check;
    bool done = check && g_atomic_int_get(&check->done);
    bool current = done && check->diagnostics && !folder->check_due;
    if (current) {
        adopt(folder, g_steal_pointer(&check->snapshot));
        publish_all(folder, check->diagnostics);
    }
    if (done)
        g_clear_pointer(&folder->check, check_free);
    if (!folder->check && folder->check_due && folder->check_due <= g_get_monotonic_time()) {
        folder->check_due = 0;
        if (!check_is_needless(folder))
            start_check(folder);
    }
    return current;
}

/* Whether `root` is that of a package, which the project around it reads as part of itself. */
static bool has_package_at(Folder *folder, const char *root) {
    const char *relative = path_below(folder->root, root);
    g_autofree char *prefix = relative ? g_strconcat(relative, "/", NULL) : NULL;
    LIST_EACH (const char, cleaned,
               prefix ? folder_snapshot(folder, NULL)->project->clean_paths : NULL)
        if (g_str_has_prefix(prefix, cleaned) && prefix[strlen(cleaned)] == '/')
            return true;
    LIST_EACH (const Node, node, prefix ? folder->snapshot->project->nodes : NULL)
        if (node->path && g_str_has_prefix(node->path, prefix))
            return true;
    return false;
}

Folder *folder_find(Server *server, const char *path) {
    g_autofree char *root = frontend_find_root(path);
    if (!root)
        return NULL;
    LIST_EACH (Folder, folder, server->folders)
        if (strcmp(folder->root, root) == 0)
            return folder;
    LIST_EACH (Folder, folder, server->folders)
        if (has_package_at(folder, root))
            return folder;
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){
        .server = server,
        .root = g_strdup(root),
        .watcher = watcher_new(root),
        .cache = cache_new(),
        .retired = g_thread_pool_new(snapshot_free, NULL, 1, TRUE, NULL),
        .published =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_decref),
    };
    g_ptr_array_add(server->folders, folder);
    schedule_check(folder, 0);
    return folder;
}

void folder_close_below(Server *server, const char *path) {
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = server->folders->len; i-- > 0;) {
        Folder *folder = server->folders->pdata[i];
        g_autoptr(GPtrArray) documents = open_documents(folder);
        if (documents->len || !g_str_has_prefix(folder->root, path) ||
            !strchr("/", folder->root[strlen(path)]))
            continue;
        publish_all(folder, none);
        g_ptr_array_remove_index(server->folders, i);
    }
}

void folder_free(Folder *folder) {
    g_clear_pointer(&folder->check, check_free);
    retire(folder, folder->snapshot);
    g_thread_pool_free(folder->retired, FALSE, TRUE);
    cache_free(folder->cache);
    watcher_free(folder->watcher);
    g_hash_table_unref(folder->published);
    g_free(folder->root);
    g_free(folder);
}
