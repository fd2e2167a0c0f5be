/* JSON arrays that fill no list: flags, and the fields or keys of `@entries`. */
#include "record/container.h"
#include "record/json_tokens.h"
#include "record/route.h"

void rc_put_json_flags(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    rc_claim(binder, frame, slot);
    rc_put_flags(binder, frame, slot, &RC_EMPTY_CELL);
    while (rc_json_element(json)) {
        rc_json_token token = rc_json_value(json);
        rc_cell cell = rc_json_cell(&token);
        rc_json_move_to(binder, json, token.position);
        if (token.kind >= RC_JSON_ARRAY)
            rc_json_refuse(binder, json, frame, slot, &token);
        else
            rc_put_flags(binder, frame, slot, &cell);
    }
}

/** A list takes an array whole, and anything else as one more element. */
static void put_entry_value(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    if (!rc_takes_repeats(slot) || rc_json_peek(json) == '[') {
        rc_put_json_next(binder, json, frame, slot);
        return;
    }
    rc_json_token token = rc_json_value(json);
    if (token.kind <= RC_JSON_NULL)
        return;
    rc_json_move_to(binder, json, token.position);
    if (token.kind == RC_JSON_STRING && token.text.length) {
        rc_cell cell = rc_json_cell(&token);
        rc_add_entry_text(binder, frame, slot, &cell);
        return;
    }
    rc_frame *element = rc_element(binder, frame, slot, RC_NEXT_NUMBER, true);
    if (element)
        rc_put_json(binder, json, element, element->shape->slots, &token);
    else
        rc_json_skip(json, token);
}

bool rc_json_is_entry(rc_json *json, const rc_slot *slot)
{
    const char *const *names = slot->field->entries;
    return slot->name && names[0] &&
           rc_json_find_member(json, names[0], false).kind > RC_JSON_NULL &&
           rc_json_find_member(json, names[1], false).kind > RC_JSON_NULL;
}

void rc_put_json_entry(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    const char *const *names = slot->field->entries;
    const rc_frame *outer = frame;
    const rc_slot *owner = slot;
    rc_json_token key = rc_json_find_member(json, names[0], false);
    rc_cell cell = rc_json_cell(&key);
    bool entered = !json->fault && rc_enter_entry(binder, &frame, &slot, &cell);
    bool seen[2] = {false, false};
    for (rc_json_token name; rc_json_member(json, &name);) {
        bool is_value = rc_is_named(name.text, names[1], false);
        rc_json_move_to(binder, json, name.position);
        if (!is_value && !rc_is_named(name.text, names[0], false))
            rc_warn_unknown(binder, owner, name.text);
        else if (seen[is_value])
            entered = rc_bad_value(binder, outer, owner, ROWCAST_CODE_DUPLICATE,
                                   "an entry gives \"%s\" twice", names[is_value]);
        else
            seen[is_value] = true;
        if (is_value && entered)
            put_entry_value(binder, json, frame, slot);
        else
            rc_json_skip_next(json);
    }
}

void rc_put_json_entries(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    bool is_empty = true;
    for (; rc_json_element(json); is_empty = false) {
        rc_json_token token = rc_json_value(json);
        rc_json_move_to(binder, json, token.position);
        if (token.kind == RC_JSON_OBJECT)
            rc_put_json_entry(binder, json, frame, slot);
        else if (token.kind > RC_JSON_NULL)
            rc_json_refuse(binder, json, frame, slot, &token);
    }
    if (is_empty && slot->kind == ROWCAST_MAP && rc_claim(binder, frame, slot))
        rc_slot_give(frame, slot);
}
