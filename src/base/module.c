#include "base/module.h"

#include <dlfcn.h>
#include <gmodule.h>

/* Modules lie beside this library, wherever that has been installed. */
static char *module_path(const char *name) {
    Dl_info base = {0};
    dladdr((void *)module_path, &base);
    g_autofree char *folder = g_path_get_dirname(base.dli_fname);
    return g_strdup_printf("%s/libsmelt-%s.so", folder, name);
}

void *module_symbol(const char *name, const char *symbol, Diagnostics *diags) {
    g_autofree char *path = module_path(name);
    GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    void *found = NULL;
    if (!module || !g_module_symbol(module, symbol, &found))
        diag_hint(
            diag_error(diags, NO_SPAN, "cannot load the %s module: %s", name, g_module_error()),
            "install the library that the message names");
    return found;
}
