/* A table while it is being assembled from segments: its rows, and where each value came from. */
#ifndef RC_TABLE_DRAFT_H
#define RC_TABLE_DRAFT_H

#include "record/segment.h"
#include "table/table.h"

/** One record of one segment that has a say in a row. */
typedef struct rc_touch {
    struct rc_touch *newer;
    const rc_segment *segment;
    rc_position position;
    size_t row;          /**< In its segment. */
    const rc_edit *edit; /**< Or NULL. */
} rc_touch;

/** What is kept of a row that has patches, list edits or a base, or is a base. */
typedef struct rc_history {
    rc_touch first; /**< The record that the row started as. */
    rc_touch *last;
    const rc_touch *heir_by;       /**< The last that names a `_base`, or NULL. */
    const struct rc_history *base; /**< Once it is resolved. */
    enum { RC_UNRESOLVED, RC_RESOLVING, RC_RESOLVED } state;
    uint32_t inherited[]; /**< A bit for each slot that has the base's value. */
} rc_history;

typedef struct rc_draft {
    const rc_table_plan *plan;
    rc_table *table;
    size_t count;        /**< Of rows. `table->view` has only those that its indexes cover. */
    rc_buffer notes;     /**< An rc_note for each row. */
    rc_buffer histories; /**< For each row a pointer or NULL; empty if no row has one. */
    rc_segment **segments;
    size_t segment_count;
    /** For each segment: the required slots that it has no column for, or NULL. */
    uint32_t **columnless;
    /** For each field, or NULL: see link.c. */
    struct rc_losses *losses;
    size_t keyless;     /**< How many records were lost, if all for their keys. Otherwise 0. */
    unsigned threads;   /**< How many may copy its rows. */
    bool copies;        /**< The segments must stay as they are. */
    bool lossy;         /**< Records were lost to an error. */
    bool is_patched;    /**< Patches or inheritance have been at work. */
    bool has_key_index; /**< The key's index covers the rows as they are. */
    rc_arena arena;
    rowcast_report report;
} rc_draft;

/** A new table, with one holder, whose `draft` this is. NULL if memory runs out. */
rc_draft *rc_draft_new(const rc_table_plan *plan, rc_heap *heap, bool copies);

/** Takes the rows of the jobs' first layer, and all their faults. False on failure. */
bool rc_draft_join(rc_draft *draft, rc_job *const *jobs, size_t job_count);

/** Takes the draft from its table, and frees it. NULL is fine. */
void rc_draft_free(rc_draft *draft);

/** Adds copies of `count` rows of a segment, from `first` on. False if memory runs out. */
bool rc_draft_append(rc_draft *draft, size_t segment, size_t first, size_t count);

/** Gives copies of rows their own boxes and lists of refs, which merging or linking may change. */
bool rc_rows_detach(rc_arena *arena, const rc_shape *shape, char *rows, size_t count);

/** Removes the rows that are flagged RC_DROPPED, and makes the table's view show the rest. */
void rc_draft_compact(rc_draft *draft);

static inline bool rc_draft_out_of_memory(rc_draft *draft)
{
    return rc_report_fail(&draft->report, ROWCAST_ERROR_MEMORY);
}

static inline rc_note *rc_draft_note(const rc_draft *draft, size_t row)
{
    return rc_note_at(draft->plan, &draft->notes, row);
}

static inline rc_frame rc_draft_frame(const rc_draft *draft, size_t row)
{
    return rc_record_frame(draft->plan, &draft->table->rows, &draft->notes, row);
}

static inline rc_frame rc_touch_frame(const rc_draft *draft, const rc_touch *touch)
{
    return rc_record_frame(draft->plan, &touch->segment->rows, &touch->segment->notes, touch->row);
}

/** A row's history, or NULL. */
static inline rc_history *rc_draft_history(const rc_draft *draft, size_t row)
{
    bool is_listed = row < draft->histories.size / sizeof(rc_history *);
    return is_listed ? ((rc_history **)draft->histories.data)[row] : NULL;
}

/** The same, but it starts one if need be. NULL if memory runs out. */
rc_history *rc_draft_make_history(rc_draft *draft, size_t row);

/** The record that gave a row's slot its value. With a NULL `slot`, the one that it started as. */
rc_touch rc_draft_giver(const rc_draft *draft, size_t row, const rc_slot *slot);

/** A value in a row: a slot of a frame at any depth. With no `slot`, the whole record. */
typedef struct rc_spot {
    const rc_draft *draft;
    size_t row;
    const rc_frame *frame;
    const rc_slot *slot;
    const rc_touch *giver; /**< Where to report it, if not where its value came from. */
} rc_spot;

/** The record's own slot that the spot lies in, or NULL. */
const rc_slot *rc_spot_top(const rc_spot *spot);

/** Whether the value is its base's, where any fault in it is reported already. */
bool rc_spot_is_inherited(const rc_spot *spot);

/** Reports a fault in a value, with its place, table, key and path. */
void rc_spot_report(const rc_spot *spot, rowcast_report *report, rowcast_severity severity,
                    rowcast_code code, const char *format, ...) RC_PRINTF(5, 6) RC_COLD;

/** The same, with the severity and code of `fault`, and under its `field` if that is set. */
void rc_spot_vreport(const rc_spot *spot, rc_fault fault, rowcast_report *report,
                     const char *format, va_list arguments) RC_PRINTF(4, 0);

/** Reports that the spot repeats `what` of the record `first`, and names both places. */
void rc_spot_report_clash(const rc_spot *spot, rowcast_report *report, rowcast_severity severity,
                          const char *what, const rc_touch *first);

/** Some rows of a draft, for one thread to work on. */
typedef struct rc_stretch {
    rc_draft *draft;
    size_t begin;
    size_t end;
    rowcast_report report;
} rc_stretch;

#endif
