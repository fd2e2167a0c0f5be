/* Filling lists, arrays, maps and boxes. */
#ifndef RC_RECORD_CONTAINER_H
#define RC_RECORD_CONTAINER_H

#include "record/binder.h"

/** Finishes an element and, unless it was dropped, puts it on the binder's stack and counts it. */
void rc_element_keep(rc_binder *binder, rc_frame *element, rc_text name);

/** Moves `count` finished elements, from `base` on the binder's stack, into a given slot. */
void rc_store_elements(rc_binder *binder, const rc_frame *owner, const rc_slot *slot, size_t base,
                       size_t count);

/** Finishes the open lists (see below) that were opened after `until`. */
void rc_close_lists(rc_binder *binder, const struct rc_opening *until);

/** A list, array or map whose elements come one after another, each finished before the next. */
typedef struct rc_sequence {
    rc_frame element; /**< Used again for each one. Its `via` is the sequence's slot. */
    size_t base;      /**< Where its elements start on the binder's stack. */
    struct rc_opening *open;
    rc_position position;
} rc_sequence;

/** Gives the slot. If this returns false there is nothing to close. */
static inline bool rc_sequence_open(rc_binder *binder, rc_sequence *sequence, rc_frame *frame,
                                    const rc_slot *slot)
{
    if (!rc_claim(binder, frame, slot) ||
        !rc_frame_take(binder, &sequence->element, slot->inner, &binder->scratch))
        return false;
    if (!binder->quick)
        rc_trace(binder, frame, slot);
    rc_slot_give(frame, slot);
    sequence->base = binder->stack.size;
    sequence->open = binder->open;
    sequence->position = binder->at;
    sequence->element.parent = frame;
    sequence->element.via = slot;
    return true;
}

/** Blanks the element, for a value at `binder->at`. */
static inline rc_frame *rc_sequence_next(const rc_binder *binder, rc_sequence *sequence)
{
    rc_frame *element = &sequence->element;
    rc_frame_blank(element);
    element->openings = NULL;
    element->position = binder->at;
    element->dropped = false;
    return element;
}

/** Finishes the element and adds it, unless it was dropped. `name` is for `@from`, or NULL. */
static inline void rc_sequence_keep(rc_binder *binder, rc_sequence *sequence, rc_text name)
{
    if (binder->open != sequence->open)
        rc_close_lists(binder, sequence->open);
    rc_element_keep(binder, &sequence->element, name);
}

static inline void rc_sequence_close(rc_binder *binder, const rc_sequence *sequence)
{
    const rc_frame *element = &sequence->element;
    binder->at = sequence->position;
    rc_store_elements(binder, element->parent, element->via, sequence->base, element->index);
}

/*
 * Columns and repeated elements fill a list in any order, so it stays open until its record or
 * element ends. These find a part of the slot's value and, if `create` is set, add it when it is
 * not there. They return NULL if there is none, or after a fault.
 */

/** Whether a slot that is named again gains an element. */
static inline bool rc_takes_repeats(const rc_slot *slot)
{
    return slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_ARRAY;
}

/** Stands for the number after the highest so far. */
#define RC_NEXT_NUMBER UINT64_MAX

/** The element with this number. They end up in the order of their numbers. */
rc_frame *rc_element(rc_binder *binder, rc_frame *frame, const rc_slot *slot, uint64_t number,
                     bool create);

/** Adds the text of one of `@entries` to a list: an element or, if no other comes, packed text. */
void rc_add_entry_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                       const rc_cell *cell);

/** The map entry whose key is spelled like `key`. Its value is RC_ENTRY_VALUE. */
rc_frame *rc_map_entry(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *key,
                       bool create);

#define RC_ENTRY_KEY(entry) (&(entry)->shape->slots[RC_KEY_SLOT])
#define RC_ENTRY_VALUE(entry) (&(entry)->shape->slots[RC_VALUE_SLOT])

/** The box of an optional struct or, without `create`, of a union whose tag has been put. */
rc_frame *rc_box(rc_binder *binder, rc_frame *frame, const rc_slot *slot, bool create);

/** Picks a union's member by its tag, and returns the box for it. */
rc_frame *rc_choose(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *tag);

/** The same by the member's position, for a slot that is not given. */
rc_frame *rc_choose_member(rc_binder *binder, rc_frame *frame, const rc_slot *slot, int kind);

/** Starts on the whole of a struct: moves `frame` and `slot` to where its fields are children. */
bool rc_enter_struct(rc_binder *binder, rc_frame **frame, const rc_slot **slot);

/** Takes back all that a slot was given. */
void rc_withdraw(rc_frame *frame, const rc_slot *slot);

#endif
