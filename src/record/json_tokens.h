/* What the files that bind JSON share. */
#ifndef RC_RECORD_JSON_TOKENS_H
#define RC_RECORD_JSON_TOKENS_H

#include "record/json_binding.h"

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

/** Reports a value of the wrong kind for its slot, and passes over it. */
void rc_json_refuse(rc_binder *binder, rc_json *json, const rc_frame *frame, const rc_slot *slot,
                    const rc_json_token *token);

/* These read the array that has just been entered: as the names of flags, and as `@entries`. */
void rc_put_json_flags(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);
void rc_put_json_entries(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);

/* Whether the object that has just been entered is one of `@entries`; and reading it as one. */
bool rc_json_is_entry(rc_json *json, const rc_slot *slot);
void rc_put_json_entry(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);

#endif
