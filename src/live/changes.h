/* To be deleted once the command includes live/compare.h alone. */
#include "live/compare.h"
#include "table/db.h"
#define rc_tables_surely_equal(old, new) false
