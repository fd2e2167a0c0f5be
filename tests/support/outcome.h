/* All that a load gives, as text, so that two loads can be compared. */
#ifndef TESTS_OUTCOME_H
#define TESTS_OUTCOME_H

#include "db/open.h"

/** The status, the report with its totals, and each record as a line of JSON. Free the result. */
char *test_outcome(const rc_request *request);

#endif
