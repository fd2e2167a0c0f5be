/*
 * The binder writes values straight into records. It alone knows types; readers know only syntax.
 *
 * A reader opens a binder, and for each record calls rc_record_begin, puts values into slots, and
 * calls rc_record_end. A fault in a value is reported and reading goes on. When memory runs out,
 * calls do nothing or return NULL, and rc_record_end returns false.
 */
#ifndef RC_RECORD_BINDER_H
#define RC_RECORD_BINDER_H

#include "base/number.h"
#include "record/cell.h"
#include "record/segment.h"

typedef struct rc_binder {
    rc_segment *segment;
    const rc_table_plan *table;
    const rc_job *job;
    rc_position at;   /**< Of the value being put. Readers set it before anything that may fail. */
    bool quick;       /**< Clean values may take the short way, since nobody traces this record. */
    bool quick_reals; /**< A point in a cell is sure to be a decimal point. */
    bool semicolons;  /**< The grid's separator is a semicolon. */
    bool sparse;
    bool quiet; /**< Faults in values are not reported. */

    /* The record being read. */
    rc_frame record;
    rc_note *note;
    rc_text name;  /**< Its element or member name, or NULL. */
    uint64_t part; /**< How many rows have continued it. */
    bool has_key;
    bool has_bad_control;            /**< Its `_base`, `_clear` or `_delete` could not be read. */
    rc_frame planes[RC_PLANE_COUNT]; /**< Those that it lacks have no `data`. */
    struct rc_opening *open;         /**< Its lists that can still be added to, newest first. */
    rowcast_report faults;           /**< They wait here until its key is known. */
    rc_arena scratch;
    rc_buffer stack; /**< The finished elements of the lists being read. */

    /* What has been learned of this source. */
    rc_arena arena;
    struct rc_lexicon **lexicons; /**< For each struct slot, or NULL. */
    rc_dict warned;
    uint64_t wasted; /**< How many bytes other threads have read in vain. */
} rc_binder;

/** Starts on a new segment of `job`. On failure there is nothing to close. */
bool rc_binder_open(rc_binder *binder, rc_job *job, const char *sheet);
void rc_binder_close(rc_binder *binder);

/** Sizes the rows and arenas for the whole source, after the records so far took `bytes`. */
void rc_binder_expect(rc_binder *binder, uint64_t bytes, uint64_t total);

rc_frame *rc_record_begin(rc_binder *binder, rc_position position);

/** The frame of one of the planes beside the record, made when it is first asked for. */
rc_frame *rc_record_plane(rc_binder *binder, rc_plane plane);

/** Gives the record the key that it is filed under, with which a key inside it must agree. */
void rc_record_file_under(rc_binder *binder, rc_text name);

/** False if reading should stop. */
bool rc_record_end(rc_binder *binder);

/** Forgets a record that a syntax error cut short. */
void rc_record_abandon(rc_binder *binder);

/* Faults. All are at `binder->at`, and return false. ---------------------------------------- */

/** A value cannot be read. Its slot counts as given, so that it is not missed as well. */
bool rc_bad_value(rc_binder *binder, const rc_frame *frame, const rc_slot *slot, rowcast_code code,
                  const char *format, ...) RC_PRINTF(5, 6) RC_COLD;

/** Whether a bad value's message would be kept, and so is worth a search for a suggestion. */
static inline bool rc_wants_suggestions(const rc_binder *binder)
{
    rowcast_severity severity =
        binder->table->info->flags & ROWCAST_TABLE_LENIENT ? ROWCAST_WARNING : ROWCAST_ERROR;
    return !rc_report_is_full(&binder->faults, severity) &&
           !rc_report_is_full(&binder->segment->report, severity);
}

/** A fault of the source rather than of one value. An error means that records may be lost. */
bool rc_bad_source(rc_binder *binder, rowcast_severity severity, rowcast_code code,
                   const char *format, ...) RC_PRINTF(4, 5) RC_COLD;

bool rc_out_of_memory(rc_binder *binder) RC_COLD;

/** Returns `block`, and notes that memory ran out if it is NULL. */
static inline void *rc_binder_got(rc_binder *binder, void *block)
{
    if (RC_UNLIKELY(!block))
        rc_out_of_memory(binder);
    return block;
}

/** Counts a slot and all its fields as given, after a fault that stands for them all. */
void rc_give_all(const rc_frame *frame, const rc_slot *slot);

/** Reports a slot that is given twice, and then returns false. */
static inline bool rc_claim(rc_binder *binder, const rc_frame *frame, const rc_slot *slot)
{
    return !rc_is_given(frame, slot) ||
           rc_bad_value(binder, frame, slot, ROWCAST_CODE_DUPLICATE, "is given twice");
}

/* Values ----------------------------------------------------------------------------------- */

/** Cleared memory that lasts until the record ends. */
void *rc_scratch(rc_binder *binder, size_t size);

/** Makes a frame as it is before anything is given. */
static inline void rc_frame_blank(const rc_frame *frame)
{
    memcpy(frame->data, frame->shape->blank, frame->shape->size);
    frame->given[0] = 0;
    if (frame->shape->words > 1)
        memset(frame->given, 0, frame->shape->words * sizeof(uint32_t));
}

/** Makes `frame` one of `shape`, laid out as a box in `arena`, but not yet blank. */
static inline bool rc_frame_take(rc_binder *binder, rc_frame *frame, const rc_shape *shape,
                                 rc_arena *arena)
{
    char *data = rc_arena_take(arena, rc_box_size(shape), 8);
    if (!rc_binder_got(binder, data))
        return false;
    rc_box_frame(frame, shape, data);
    frame->position = binder->at;
    return true;
}

/** The same, and blank. */
static inline bool rc_frame_make(rc_binder *binder, rc_frame *frame, const rc_shape *shape,
                                 rc_arena *arena)
{
    if (!rc_frame_take(binder, frame, shape, arena))
        return false;
    rc_frame_blank(frame);
    return true;
}

/** Gives the frame's `@from` slots their values, unless the data has. */
void rc_frame_fill_from(rc_binder *binder, rc_frame *frame, rc_text name);

/** Puts any cell into a slot of any type, by all the rules. */
void rc_put_cell(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell);

/** Whether the cell is empty or, unless the slot keeps spaces, has only those. */
bool rc_is_empty_for(const rc_slot *slot, const rc_cell *cell);

/** Adds the flags in `cell` to those that the slot has. */
void rc_put_flags(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell);

/** Tells the trace, if the record has one, that the slot's value stands at `binder->at`. */
void rc_trace(rc_binder *binder, const rc_frame *frame, const rc_slot *slot);

/** Marks a quick slot as given, and returns where its value goes, or NULL. */
RC_ALWAYS_INLINE void *rc_quick_target(rc_binder *binder, const rc_frame *frame,
                                       const rc_slot *slot)
{
    void *value = rc_slot_value(frame, slot);
    if (slot->indirect) {
        if (slot->kind == ROWCAST_REF) {
            void *stand_in = rc_arena_take(&binder->segment->drafts, slot->width, slot->width);
            if (RC_UNLIKELY(!stand_in))
                return NULL;
            rc_pointer_store(value, rc_field_at(stand_in, 0 - (size_t)slot->key_offset));
            value = stand_in;
        } else {
            frame->data[slot->start] = true;
        }
    }
    rc_mark_given(frame, slot);
    return value;
}

/* The quick stores return false if the value must go the long way. */

RC_ALWAYS_INLINE bool rc_quick_integer(rc_binder *binder, const rc_frame *frame,
                                       const rc_slot *slot, int64_t integer)
{
    void *value = rc_quick_target(binder, frame, slot);
    if (value)
        rc_integer_store(slot->width, value, integer);
    return value != NULL;
}

RC_ALWAYS_INLINE bool rc_quick_fits(const rc_slot *slot, int64_t integer)
{
    return integer >= slot->lowest && integer <= slot->highest;
}

RC_ALWAYS_INLINE bool rc_quick_real(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                                    double real)
{
    void *value = rc_quick_target(binder, frame, slot);
    if (slot->quick == RC_QUICK_F32)
        *(float *)value = (float)real;
    else
        *(double *)value = real;
    return true;
}

/** Where the slot's strings are kept: a ref's key is not needed for long. */
RC_ALWAYS_INLINE rc_arena *rc_text_arena(const rc_binder *binder, const rc_slot *slot)
{
    return slot->kind == ROWCAST_REF ? &binder->segment->drafts : &binder->segment->arena;
}

RC_ALWAYS_INLINE bool rc_quick_string(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                                      const char *copy)
{
    /* A ref of only spaces is missing. */
    if (!copy || (slot->kind == ROWCAST_REF && rc_may_begin_blank(*copy)))
        return false;
    void *value = rc_quick_target(binder, frame, slot);
    if (value)
        rc_pointer_store(value, copy);
    return value != NULL;
}

RC_ALWAYS_INLINE bool rc_quick_member(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                                      rc_text name)
{
    int position = rc_names_find_exact(slot->names, name);
    return position >= 0 &&
           rc_quick_integer(binder, frame, slot, slot->names->type->members[position].value);
}

bool rc_quick_datetime(rc_binder *binder, const rc_frame *frame, const rc_slot *slot, rc_text text);

RC_ALWAYS_INLINE bool rc_quick_text(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                                    const rc_cell *cell)
{
    rc_text text = {cell->text, cell->length};
    const char *end = text.data + text.length;
    int64_t integer = 0;
    double real = 0;
    switch (slot->quick) {
    case RC_QUICK_INTEGER:
        /* A sheet's integer is exact only up to 15 digits. */
        return rc_scan_integer(text.data, end, &integer) == end && rc_quick_fits(slot, integer) &&
               (text.length <= 15 || cell->form < RC_FORM_SERIAL_1900) &&
               rc_quick_integer(binder, frame, slot, integer);
    case RC_QUICK_STRING:
        return cell->form < RC_FORM_SERIAL_1900 &&
               rc_quick_string(binder, frame, slot,
                               rc_arena_text(rc_text_arena(binder, slot), text.data, text.length));
    case RC_QUICK_F32:
    case RC_QUICK_F64:
        return binder->quick_reals &&
               rc_scan_real(text.data, end, slot->quick == RC_QUICK_F32, &real) == end &&
               rc_quick_real(binder, frame, slot, real);
    case RC_QUICK_BOOL:
        integer = rc_text_is(text, "true") || rc_text_is(text, "1");
        return (integer || rc_text_is(text, "false") || rc_text_is(text, "0")) &&
               rc_quick_integer(binder, frame, slot, integer);
    case RC_QUICK_ENUM: return rc_quick_member(binder, frame, slot, text);
    case RC_QUICK_DATETIME:
        return cell->form < RC_FORM_SERIAL_1900 && rc_quick_datetime(binder, frame, slot, text);
    default: return false;
    }
}

/** The same for the forms that have no text. */
bool rc_quick_number(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                     const rc_cell *cell);

/** Stores a clean cell. False if it is anything else: then call rc_put_cell. */
RC_ALWAYS_INLINE bool rc_put_quickly(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                                     const rc_cell *cell)
{
    if (RC_UNLIKELY(!binder->quick || rc_is_given(frame, slot)))
        return false;
    if (RC_LIKELY(cell->length))
        return cell->form != RC_FORM_BROKEN && rc_quick_text(binder, frame, slot, cell);
    return cell->form > RC_FORM_NULL && rc_quick_number(binder, frame, slot, cell);
}

/** rc_put_cell, by the short way if it can. */
void rc_put(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell);

#endif
