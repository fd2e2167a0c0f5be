/* What reading one file or sheet gives: rows with refs still as keys, and notes on each. */
#ifndef RC_RECORD_SEGMENT_H
#define RC_RECORD_SEGMENT_H

#include "record/job.h"
#include "record/plan.h"

enum {
    RC_FLAWED = 1, /**< One of its values could not be read, and is blank. */
    RC_DROPPED = 2 /**< It is about to be removed. */
};

/** What is known of a record besides its values. */
typedef struct rc_note {
    rc_position position;
    uint32_t flags : 2;
    uint32_t segment : 30; /**< Once a table's segments are joined: which one it came from. */
    uint32_t given[];
} rc_note;

/** Beside the record itself, data can fill these frames. */
typedef enum rc_plane {
    RC_PLANE_CONTROL, /**< An rc_control. */
    RC_PLANE_REMOVE,  /**< A record, whose lists hold what `.remove` names. */
    RC_PLANE_ADD,     /**< The same for `.add`. In a patch, also what `@from` would give. */
    RC_PLANE_COUNT,
    RC_PLANE_RECORD = RC_PLANE_COUNT
} rc_plane;

/** The planes of one record, each laid out as a box, or NULL. */
typedef struct rc_edit {
    size_t row;
    char *planes[RC_PLANE_COUNT];
} rc_edit;

struct rc_segment {
    rc_segment *next; /**< Of the same job. */
    const rc_job *job;
    rc_place place;
    size_t count;
    size_t keyless; /**< How many records were left out because their key could not be read. */
    rc_buffer rows;
    rc_buffer notes; /**< An rc_note for each row. */
    rc_buffer edits; /**< An rc_edit for each row that has one, in order. */
    rc_arena arena;  /**< What the rows point to. */
    rc_arena drafts; /**< What is needed only until refs are linked. */
    rowcast_report report;

    uint32_t *named;   /**< A bit for each of the record's slots that the data had a name for. */
    uint32_t *columns; /**< In a grid: each slot's first column, or 0. Otherwise NULL. */
    uint32_t header_line;
    bool transposed;  /**< `columns` holds lines. */
    bool inherits;    /**< It has a `_base` column or member. */
    bool has_variant; /**< It has a name with the variant that was asked for. */
    bool lossy;       /**< Other records were lost, so refs to its table prove nothing. */
    /** How many steps of `path:` were matched, and whether other names stood at the next one. */
    size_t path_matched;
    bool path_passed_names;
};

/** Adds an empty segment to the job. NULL, with the failure in the job's report, if it cannot. */
rc_segment *rc_segment_new(rc_job *job, const char *sheet);

/**
 * Sizes the rows for a source of `total` bytes, of which those so far took `bytes`. Returns how
 * many times as much is still to come.
 */
double rc_segment_expect_rows(rc_segment *segment, uint64_t bytes, uint64_t total);

static inline size_t rc_note_size(const rc_table_plan *table)
{
    return sizeof(rc_note) + table->shape->words * sizeof(uint32_t);
}

static inline rc_note *rc_note_at(const rc_table_plan *table, const rc_buffer *notes, size_t row)
{
    return (rc_note *)(notes->data + row * rc_note_size(table));
}

static inline rc_frame rc_record_frame(const rc_table_plan *table, const rc_buffer *rows,
                                       const rc_buffer *notes, size_t row)
{
    return (rc_frame){.data = rows->data + row * table->shape->size,
                      .given = rc_note_at(table, notes, row)->given,
                      .shape = table->shape};
}

/** One plane of an edit as a frame. False if `edit` is NULL or lacks it. */
bool rc_edit_frame(const rc_table_plan *table, const rc_edit *edit, rc_plane plane,
                   rc_frame *frame);

/** Where a record's slot was read: in a grid its cell, and otherwise the record's start. */
rc_place rc_segment_place(const rc_segment *segment, rc_position record, const rc_slot *slot);

#endif
