/* What the parts of loading share: rows in groups, by the step of their paths that is at hand. */
#ifndef RC_SAVE_LOADER_H
#define RC_SAVE_LOADER_H

#include "base/number.h"
#include "save/state.h"

/* Ids stop well short of the 18 digits that can be scanned, so that the next one can be too. */
#define RC_HIGHEST_ID INT64_C(99999999999999999)

/** The one row that ends with a step, or else all the rows that lie below that step. */
typedef struct rc_row_group {
    rc_log_span rows;
    uint32_t start; /**< Of the step, in each row's path. */
    uint32_t end;
    bool is_own;
    bool is_renamed; /**< We would spell the step in another way. */
    rowcast_key key; /**< In a list or map. */
} rc_row_group;

typedef struct rc_save_loader {
    rc_save_state *state;
    rc_buffer groups; /**< A stack, with a run for each value on the way down. It moves. */
    rc_fault fault;
    rowcast_report *report;
} rc_save_loader;

static inline rc_text rc_group_step(const rc_row_group *rows)
{
    return (rc_text){rows->rows.first->path + rows->start, rows->end - rows->start};
}

/** Takes the next group from those below `parent`, which start at `*next`. */
RC_ALWAYS_INLINE void rc_group_take(const rc_row_group *parent, rc_log_entry **next,
                                    rc_row_group *rows)
{
    const rc_log_entry *first = *next;
    uint32_t start = parent->end + 1;
    uint32_t end = start;
    while (end < first->path_length && first->path[end] != '/')
        end++;
    bool is_own = end == first->path_length;
    rc_log_entry *after = rc_entry_next(first);
    while (!is_own && after != parent->rows.end && after->path_length > end &&
           memcmp(after->path + start, first->path + start, end + 1 - start) == 0)
        after = rc_entry_next(after);
    *rows = (rc_row_group){{*next, after}, start, end, .is_own = is_own};
    *next = after;
}

/** Where the groups below `parent` start. */
static inline rc_log_entry *rc_group_first(const rc_row_group *parent)
{
    return parent->is_own ? parent->rows.end : parent->rows.first;
}

static inline rc_row_group *rc_group_at(const rc_save_loader *self, size_t position)
{
    return (rc_row_group *)(void *)self->groups.data + position;
}

static inline size_t rc_group_count(const rc_save_loader *self)
{
    return self->groups.size / sizeof(rc_row_group);
}

/** The id or position that a step spells, or -1. */
static inline int64_t rc_step_number(rc_text step)
{
    int64_t number = -1;
    const char *end = step.data + step.length;
    return rc_scan_integer(step.data, end, &number) == end && step.data[0] != '-' &&
                   number <= RC_HIGHEST_ID
               ? number
               : -1;
}

/** Reads an integer that is just as we would write it, which needs no path; or gives up. */
RC_ALWAYS_INLINE bool rc_group_read_quickly(rc_save_state *state, const rc_slot *slot,
                                            const rc_row_group *rows, void *whole, size_t depth)
{
    const rc_log_entry *row = rows->rows.first;
    int64_t integer = (int64_t)row->bits;
    if (slot->quick != RC_QUICK_INTEGER || slot->indirect || row->kind != RC_ROW_INTEGER ||
        !rows->is_own || rows->is_renamed || integer < slot->lowest || integer > slot->highest ||
        depth > RC_MAX_DEPTH)
        return false;
    rc_integer_store(slot->width, whole, integer);
    return rc_save_check(state, slot, whole);
}

/* load_misfits.c */

/** Goes down by the step as we spell it. */
bool rc_group_enter(rc_save_state *state, rc_text step, const rc_row_group *rows);

/** Reports the state's complaint about the place at hand. False if it was a lack of memory. */
bool rc_save_warn(rc_save_loader *self, const rc_slot *slot, const char *outcome);

/** Warns that some rows below the place at hand are not read, for the state's complaint. */
bool rc_group_pass_over(rc_save_loader *self, const rc_row_group *rows);

/** Notes that setting the value at the place at hand must rewrite all its rows. */
bool rc_save_note_misshapen(rc_save_state *state);

/** Reads flags without their unknown names, which are a warning. False if none is known. */
bool rc_save_read_known_flags(rc_save_loader *self, const rc_slot *slot, rc_datum datum,
                              void *inside);

/** Leaves the better of two groups for one value in `kept`. */
bool rc_group_choose(rc_save_loader *self, const rc_slot *slot, rc_row_group *kept,
                     rc_row_group other);

/* load.c and load_items.c */

/** Reads a value into cleared memory, or leaves a complaint. It lies `depth` steps down. */
bool rc_group_read(rc_save_loader *self, const rc_slot *slot, const rc_row_group *rows, void *whole,
                   size_t depth);

/** The same, but a value that does not fit is a warning and takes its default, if it has one. */
bool rc_group_read_or_start(rc_save_loader *self, const rc_slot *slot, const rc_row_group *rows,
                            void *whole, size_t depth);

/** Reads a list or map. An item that does not fit is a warning, and is hidden. */
bool rc_group_read_items(rc_save_loader *self, const rc_slot *slot, const rc_row_group *parent,
                         rowcast_list *list, size_t depth);

#endif
