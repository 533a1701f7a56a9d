/* Loads an engine's module, and opens and closes its databases. */
#include "engine/engine.h"

#include "base/module.h"

Engine *engine_open(const Target *target, EngineAccess access, Diagnostics *diags) {
    const EngineOps *ops = module_symbol(target->dialect->name, "smelt_engine", diags);
    return ops ? ops->open(target, access, diags) : NULL;
}

bool engine_close(Engine *engine, Diagnostics *diags) {
    return !engine || engine->ops->close(engine, diags);
}
