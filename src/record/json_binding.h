/* Putting JSON values into slots, straight from the tokenizer. */
#ifndef RC_RECORD_JSON_BINDING_H
#define RC_RECORD_JSON_BINDING_H

#include "record/binder.h"

/** Reads the rest of the value that starts with `token` into a slot. */
void rc_put_json(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                 const rc_json_token *token);

/** The same for the next value. */
void rc_put_json_next(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);

/** The same for JSON inside a cell, whose faults are the cell's. */
void rc_put_json_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_text text);

#endif
