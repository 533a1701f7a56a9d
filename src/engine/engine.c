/* Loads an engine's module, and opens and closes its databases. */
#include "engine/engine.h"

#include "base/module.h"

const EngineOps *engine_load(const Target *target, Diagnostics *diags) {
    return module_symbol(target->dialect->name, "smelt_engine", diags);
}

Engine *engine_open(const Target *target, EngineAccess access, Diagnostics *diags) {
    const EngineOps *ops = engine_load(target, diags);
    return ops ? ops->open(target, access, diags) : NULL;
}

bool engine_close(Engine *engine, Diagnostics *diags) {
    return !engine || engine->ops->close(engine, diags);
}
