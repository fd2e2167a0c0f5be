/*
 * What loading and changing a save work with: where they stand, and what they have done so far.
 *
 * A value is described by its slot in the save's plan. A pointer called `whole` is to the value
 * with its `?`, if it has one; one called `inside` is to what that holds.
 */
#ifndef RC_SAVE_STATE_H
#define RC_SAVE_STATE_H

#include "record/check.h"
#include "save/log.h"
#include "save/undo.h"

typedef struct rc_save_complaint {
    rowcast_status status; /**< If memory ran out, the rest means nothing. */
    rowcast_code code;
    const rowcast_field *culprit; /**< Or NULL. */
    char text[512];
} rc_save_complaint;

typedef struct rc_save_state {
    rc_heap *heap;
    const rowcast_schema *schema;
    const rowcast_db *db; /**< Or NULL. */

    /* What is not yet committed. */
    rc_undo undo;
    rc_buffer log;    /**< For the file. */
    rc_buffer events; /**< For listeners: paths, each with a NUL. */
    size_t changes;   /**< Counts up whenever the state really changes. */

    /* The place at hand. Each step has a `/` after it. */
    rc_buffer path;  /**< As in the file, where a list's elements go by their ids. */
    rc_buffer shown; /**< As listeners know it, with positions. Kept only while `listening`. */
    bool listening;

    /** The paths of values whose rows have another shape. Setting such a value rewrites it all. */
    rc_dict misshapen;
    rc_arena notes; /**< Holds those. */

    rc_checker checker;
    rc_buffer text; /**< For one value at a time. */
    rc_arena scratch;

    rc_save_complaint why; /**< Of the last failure. */
} rc_save_state;

void rc_save_state_init(rc_save_state *state, rc_heap *heap, const rowcast_schema *schema);
void rc_save_state_free(rc_save_state *state);

/** Notes why a value or place of `slot` cannot be. Returns false. */
bool rc_save_refuse(rc_save_state *state, const rc_slot *slot, rowcast_code code,
                    const char *format, ...) RC_PRINTF(4, 5) RC_COLD;

/** Passes on `got`, and notes that memory ran out if that is false. */
static inline bool rc_save_got(rc_save_state *state, bool got)
{
    if (RC_UNLIKELY(!got))
        state->why.status = ROWCAST_ERROR_MEMORY;
    return got;
}

bool rc_save_run_checks(rc_save_state *state, const rc_slot *slot, const void *inside);

/** Applies the schema's checks to the value itself, and not to its parts. */
static inline bool rc_save_check(rc_save_state *state, const rc_slot *slot, const void *inside)
{
    return !(slot->concerns & 1 << RC_CHECKS) || rc_save_run_checks(state, slot, inside);
}

/* Slots ------------------------------------------------------------------------------------ */

/** Whether a value is one row: a scalar, enum, flags or ref. */
static inline bool rc_slot_is_leaf(const rc_slot *slot)
{
    return slot->kind <= ROWCAST_REF;
}

/** NULL if the value is absent. */
static inline void *rc_slot_inside(const rc_slot *slot, const void *whole)
{
    return (void *)(slot->optional ? rc_optional_value(slot->whole, whole) : whole);
}

static inline const rc_slot *rc_slot_field(const rc_slot *slot, size_t position)
{
    return &rc_slot_fields(slot)->children[position];
}

static inline const rc_slot *rc_slot_key(const rc_slot *map)
{
    return &map->inner->slots[1];
}

/** Of a list's or array's elements, or a map's values. `start` is its offset in an item. */
static inline const rc_slot *rc_slot_element(const rc_slot *slot)
{
    return &slot->inner->slots[slot->kind == ROWCAST_MAP ? 2 : 0];
}

/* Places ----------------------------------------------------------------------------------- */

typedef struct rc_save_depth {
    size_t path;
    size_t shown;
} rc_save_depth;

static inline rc_save_depth rc_save_here(const rc_save_state *state)
{
    return (rc_save_depth){state->path.size, state->shown.size};
}

static inline void rc_save_return(rc_save_state *state, rc_save_depth depth)
{
    state->path.size = depth.path;
    state->shown.size = depth.shown;
}

static inline bool rc_step_append(rc_buffer *path, rc_text step)
{
    char *at = rc_buffer_extend(path, step.length + 1);
    if (at) {
        memcpy(at, step.data, step.length);
        at[step.length] = '/';
    }
    return at != NULL;
}

/** Goes down by a step that is spelled as in the file. */
static inline bool rc_save_enter(rc_save_state *state, rc_text step)
{
    return rc_save_got(state, rc_step_append(&state->path, step) &&
                                  (!state->listening || rc_step_append(&state->shown, step)));
}

/** Goes down to an element of a list or array. */
bool rc_save_enter_element(rc_save_state *state, size_t position, uint64_t id);

static inline rc_text rc_save_path(const rc_save_state *state)
{
    return state->path.size ? (rc_text){state->path.data, state->path.size - 1} : rc_text_of("");
}

/** Logs a row or a deletion at the place at hand. */
static inline bool rc_save_log(rc_save_state *state, rc_datum datum)
{
    return rc_save_got(state, rc_log_add(&state->log, rc_save_path(state), datum));
}

static inline bool rc_save_log_kind(rc_save_state *state, rc_entry_kind kind)
{
    return rc_save_log(state, (rc_datum){.kind = kind});
}

/** Notes that the value at the place at hand has changed. */
bool rc_save_changed(rc_save_state *state);

#endif
