/* A watcher made of inotify, which takes one watch for each folder. */
#include "lsp/watcher.h"

#include "seed/seed.h"

#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    WATCH_LIMIT = 10000,
    EVENTS = IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ONLYDIR,
};

struct Watcher {
    int descriptor;
    char *root;
    GHashTable *folders;  /* a watch -> its folder's path */
    bool folders_changed; /* so the watches must be set again */
};

static bool is_generated(const Watcher *watcher, const char *parent, const char *name) {
    static const char *const ANYWHERE[] = {"node_modules", "__pycache__", "site-packages", NULL};
    static const char *const AT_ROOT[] = {"target", "logs", NULL};
    return name[0] == '.' || g_strv_contains(ANYWHERE, name) ||
           (strcmp(parent, watcher->root) == 0 && g_strv_contains(AT_ROOT, name));
}

static bool is_project_file(const char *name) {
    static const char *const ENDINGS[] = {".sql", ".yml", ".yaml", ".py", ".md", NULL};
    const char *dot = strrchr(name, '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot : "", -1);
    return g_strv_contains(ENDINGS, ending) || seed_suffix_length(name);
}

/* A folder that is reached again gives the same watch, which ends a loop of links. */
static void watch_tree(Watcher *watcher, const char *path) {
    int watch = g_hash_table_size(watcher->folders) < WATCH_LIMIT
                    ? inotify_add_watch(watcher->descriptor, path, EVENTS)
                    : -1;
    if (watch < 0 || !g_hash_table_insert(watcher->folders, GINT_TO_POINTER(watch), g_strdup(path)))
        return;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (is_generated(watcher, path, name) || is_project_file(name))
            continue;
        g_autofree char *child = g_build_filename(path, name, NULL);
        watch_tree(watcher, child);
    }
}

Watcher *watcher_new(const char *root) {
    Watcher *watcher = g_new(Watcher, 1);
    *watcher = (Watcher){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), g_strdup(root),
                         g_hash_table_new_full(NULL, NULL, NULL, g_free), false};
    watch_tree(watcher, root);
    return watcher;
}

void watcher_free(Watcher *watcher) {
    if (watcher->descriptor >= 0)
        close(watcher->descriptor);
    g_hash_table_unref(watcher->folders);
    g_free(watcher->root);
    g_free(watcher);
}

int watcher_descriptor(const Watcher *watcher) {
    return watcher->descriptor;
}

static bool take_event(Watcher *watcher, const struct inotify_event *event, GHashTable *open) {
    if (event->mask & IN_IGNORED)
        g_hash_table_remove(watcher->folders, GINT_TO_POINTER(event->wd));
    const char *folder = g_hash_table_lookup(watcher->folders, GINT_TO_POINTER(event->wd));
    if (!folder || !event->len)
        return event->mask & IN_Q_OVERFLOW;
    if (is_generated(watcher, folder, event->name))
        return false;
    g_autofree char *path = g_build_filename(folder, event->name, NULL);
    if (event->mask & IN_ISDIR) {
        watcher->folders_changed = true;
        return true;
    }
    return is_project_file(event->name) &&
           !((event->mask & IN_CLOSE_WRITE) && g_hash_table_contains(open, path));
}

bool watcher_read(Watcher *watcher, GHashTable *open) {
    bool changed = false;
    alignas(struct inotify_event) char bytes[16 << 10];
    for (ssize_t count; (count = read(watcher->descriptor, bytes, sizeof bytes)) > 0;) {
        for (char *at = bytes; at < bytes + count;) {
            const struct inotify_event *event = (const void *)at;
            changed |= take_event(watcher, event, open);
            at += sizeof *event + event->len;
        }
    }
    if (watcher->folders_changed) {
        watcher->folders_changed = false;
        g_hash_table_remove_all(watcher->folders);
        watch_tree(watcher, watcher->root);
    }
    return changed;
}
