/* Runs data tests. */
#pragma once

#include "run/task.h"

/* Runs `failures`, the compiled query of the task's test, in `session`. Sets the result's status
 * and count, and for a test that does not pass, a sample of the failures. */
bool data_test_evaluate(Task *task, Session *session, const MappedText *failures);
