/* Puts the page together from its parts. */
#include "base/embedded.h"
#include "site/site.h"

#include <string.h>

/* Inside a script element only "<" can start anything but text. */
static void append_data(GString *page, const Project *project, const json_t *data) {
    g_autoptr(GString) json = g_string_new(NULL);
    json_append(json, data, JSON_COMPACT);
    secrets_mask_json(project->workspace->secrets, json);
    g_auto(GStrv) parts = g_strsplit(json->str, "<", 0);
    g_autofree char *escaped = g_strjoinv("\\u003c", parts);
    g_string_append(page, escaped);
}

/* In the template, @@name@@ stands for an embedded file or for the data. */
bool site_write(const Project *project, const json_t *data, const char *path, Diagnostics *diags) {
    g_autoptr(GString) page = g_string_new(NULL);
    g_auto(GStrv) pieces = g_strsplit(embedded_file("site/page.html")->text, "@@", 0);
    for (unsigned i = 0; pieces[i]; i++) {
        if (i % 2 == 0)
            g_string_append(page, pieces[i]);
        else if (strcmp(pieces[i], "data") == 0)
            append_data(page, project, data);
        else
            g_string_append(page, embedded_file(pieces[i])->text);
    }
    return workspace_write_verbatim(project->workspace, path, page->str, diags);
}
