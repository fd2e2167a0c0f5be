/* What the files that make a plan share. A fault or a lack of memory goes to the plan's report. */
#ifndef RC_RECORD_PLANNING_H
#define RC_RECORD_PLANNING_H

#include "record/plan.h"

/** A shape, and what planning knows of it. Lists take the place of recursion along long chains. */
typedef struct rc_planned {
    rc_shape shape;
    bool is_entry;
    struct rc_planned *next; /**< In the order in which they were asked for. */

    /* For rc_plan_visits: */
    bool is_concerned[RC_CONCERN_COUNT]; /**< Whether it has a slot to visit. */
    struct rc_holder *holders;
    struct rc_planned *pending; /**< The next whose holders have yet to hear of a concern. */
} rc_planned;

/** Cleared objects that last as long as the plan. */
void *rc_plan_array(rc_plan *plan, size_t count, size_t size);

/** Finds the names of a struct, union, enum or flags. Other types have none. */
bool rc_plan_names(rc_plan *plan, const rowcast_type *type, const rc_names **names);

/** Reads a default or a bound of `field`, as a key of the scalar `type`. */
bool rc_plan_constant(rc_plan *plan, const rowcast_field *field, const rowcast_type *type,
                      const char *text, rowcast_key *key);

/** Sets `blank` and `required`, in a shape that has all its slots. */
bool rc_plan_missing(rc_plan *plan, rc_planned *planned);

/** Makes a slot ready for rc_check. */
bool rc_plan_checks(rc_plan *plan, rc_slot *slot);

/** Sets the `visits` of every shape, once all have their slots. */
bool rc_plan_visits(rc_plan *plan);

/** The descriptor of the rc_control of the `table`th table, or NULL. */
const rowcast_type *rc_plan_control(rc_plan *plan, size_t table);

#endif
