/* Putting JSON values into slots, straight from the tokenizer. */
#ifndef RC_RECORD_JSON_BINDING_H
#define RC_RECORD_JSON_BINDING_H

#include "record/json_quick.h"

/** Reads the rest of the value that starts with `token` into a slot. */
void rc_put_json(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                 const rc_json_token *token);

/** The same for the next value. */
void rc_put_json_next(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);

/** The same for JSON inside a cell, whose faults are the cell's. */
void rc_put_json_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_text text);

/* What the files that bind JSON share. ----------------------------------------------------- */

/** Reads the members of the object that has just been entered into the children of `slot`. */
void rc_put_json_members(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);

/** The same into the box that the object's tag picks. */
void rc_put_json_union(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);

/** rc_put_json_next, with a short way for a clean scalar. */
RC_ALWAYS_INLINE void rc_put_json_value(rc_binder *binder, rc_json *json, rc_frame *frame,
                                        const rc_slot *slot)
{
    const char *end = binder->quick ? rc_json_put_quickly(binder, frame, slot, json->at) : NULL;
    if (end)
        json->at = end;
    else
        rc_put_json_next(binder, json, frame, slot);
}

/** JSON inside a cell has no positions of its own. */
static inline void rc_json_move_to(rc_binder *binder, const rc_json *json, rc_position position)
{
    if (json->input)
        binder->at = position;
}

RC_ALWAYS_INLINE rc_cell rc_json_cell(const rc_json_token *token)
{
    switch (token->kind) {
    case RC_JSON_STRING: return rc_cell_of(token->text, RC_FORM_JSON_STRING);
    case RC_JSON_NUMBER: return rc_cell_of(token->text, RC_FORM_NUMBER);
    case RC_JSON_TRUE:
    case RC_JSON_FALSE: return rc_cell_of(token->text, RC_FORM_BOOLEAN);
    default: return (rc_cell){.form = RC_FORM_NULL};
    }
}

static inline void rc_json_skip_next(rc_json *json)
{
    rc_json_skip(json, rc_json_value(json));
}

/** Looks ahead in the object that has just been entered for a member, and comes back. */
RC_ALWAYS_INLINE rc_json_token rc_json_find_member(rc_json *json, const char *wanted, bool is_exact)
{
    rc_json_mark start = rc_json_here(json);
    rc_json_token value = {.kind = RC_JSON_NULL, .position = rc_json_position(json)};
    for (rc_json_token name; rc_json_member(json, &name); rc_json_skip_next(json)) {
        if (rc_is_named(name.text, wanted, is_exact)) {
            value = rc_json_value(json);
            break;
        }
    }
    rc_json_return(json, start);
    return value;
}

#endif
