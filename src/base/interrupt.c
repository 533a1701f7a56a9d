#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool raised;

void interrupt_raise(void) {
    raised = true;
}

bool interrupt_raised(void) {
    return raised;
}

bool interrupt_check(Diagnostics *diags) {
    return !raised || diag_fail(diags, NO_SPAN, "interrupted");
}
