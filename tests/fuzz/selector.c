/* Selectors, over the dbt example. The input is what to select, a line break, and what to exclude.
 */
#include "frontend/frontend.h"
#include "project/select.h"

#include <string.h>

static const Project *example(void) {
    static Project *project;
    if (!project) {
        g_auto(Diagnostics) diags = {0};
        project = frontend_load(workspace_new("examples/dbt_shop"),
                                &(LoadOptions){.command = "ls", .offline = true}, &diags);
        g_assert_true(!diags.errors && project->nodes->len);
    }
    return project;
}

/* No node comes twice, or before a parent. */
static void check_order(const Project *project, const GPtrArray *selected) {
    g_autofree bool *passed = g_new0(bool, project->nodes->len);
    LIST_EACH (const Node, node, selected) {
        g_assert_false(passed[node->index]);
        passed[node->index] = true;
        LIST_EACH (const Node, parent, node->parents)
            passed[parent->index] = true;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    g_autofree char *select = g_strndup(length ? (const char *)bytes : "", length);
    char *exclude = strchr(select, '\n');
    if (exclude)
        *exclude++ = '\0';
    g_auto(Diagnostics) diags = {0};
    Selector selector = {select, exclude, length % (INDIRECT_EMPTY + 1), ALL_KINDS};
    g_autoptr(GPtrArray) selected = select_nodes(example(), &selector, &diags);
    g_assert_true((selected == NULL) == (diags.errors > 0));
    check_order(example(), selected);
    return 0;
}
