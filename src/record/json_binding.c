/* JSON values into slots. */
#include "record/json_binding.h"

#include "record/container.h"
#include "record/route.h"
#include "record/scalar.h"

/** Reports a value of the wrong kind for its slot, and passes over it. */
static void refuse(rc_binder *binder, rc_json *json, const rc_frame *frame, const rc_slot *slot,
                   const rc_json_token *token)
{
    const char *found = token->kind == RC_JSON_ARRAY ? "an array" : "an object";
    rc_json_skip(json, *token);
    if (!json->fault)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_VALUE, "expected %s, but found %s",
                     slot->type->name,
                     token->kind < RC_JSON_ARRAY ? rc_quote(token->text).text : found);
}

/* Maps and arrays -------------------------------------------------------------------------- */

/** Whether the values of `slot` can be written in place on the stack: aligned, and with no flag. */
static bool takes_clean_values(const rc_binder *binder, const rc_sequence *sequence,
                               const rc_slot *slot)
{
    return binder->quick && slot->quick && !slot->optional &&
           (binder->stack.size & (sequence->element.via->type->element->alignment - 1)) == 0;
}

/** The end of the stack, with `size` bytes free there. NULL if memory runs out. */
RC_ALWAYS_INLINE char *stack_room(rc_binder *binder, size_t size)
{
    rc_buffer *stack = &binder->stack;
    return RC_LIKELY(size < stack->capacity - stack->size) || rc_buffer_reserve(stack, size)
               ? stack->data + stack->size
               : NULL;
}

/** Reads entries such as `"key": 1,` straight to the map's end, as long as they are clean. */
static void put_clean_entries(rc_binder *binder, rc_json *json, rc_sequence *map)
{
    enum { LARGEST = 2 * sizeof(rowcast_key) };
    const rc_shape *shape = map->element.shape;
    while (json->fresh || *json->at == ',') {
        rc_json_mark start = rc_json_here(json);
        const char *at = rc_json_pass_space(json, json->at + !json->fresh);
        rc_text key = rc_json_plain_string(at);
        uint32_t given = 0;
        rc_frame entry = {.data = stack_room(binder, LARGEST), .given = &given};
        const char *end = NULL;
        if (entry.data && key.length && key.length <= RC_MAX_VALUE && at[key.length + 2] == ':') {
            memset(entry.data, 0, LARGEST);
            at += key.length + 3;
            end = rc_json_put_quickly(binder, &entry, &shape->slots[RC_VALUE_SLOT],
                                      at + (*at == ' '));
        }
        if (!end || !rc_quick_padded(binder, &entry, &shape->slots[RC_KEY_SLOT], key)) {
            rc_json_return(json, start);
            return;
        }
        json->at = end;
        json->fresh = false;
        binder->stack.size += shape->size;
        map->element.index++;
    }
}

static void put_map(rc_binder *binder, rc_json *json, rc_sequence *map)
{
    bool may_be_clean = takes_clean_values(binder, map, RC_ENTRY_VALUE(&map->element));
    for (rc_json_token name;;) {
        if (may_be_clean && !json->fault)
            put_clean_entries(binder, json, map);
        if (!rc_json_member(json, &name))
            return;
        rc_json_peek(json);
        rc_json_move_to(binder, json, name.position);
        rc_frame *entry = rc_sequence_next(binder, map);
        rc_cell key = rc_json_cell(&name);
        rc_put(binder, entry, RC_ENTRY_KEY(entry), &key);
        rc_put_json_value(binder, json, entry, RC_ENTRY_VALUE(entry));
        entry->dropped |= json->fault != NULL;
        rc_sequence_keep(binder, map, name.text);
    }
}

/** Reads clean scalars straight to the list's end. False once the array is left. */
static bool put_clean_elements(rc_binder *binder, rc_json *json, rc_sequence *list)
{
    const rc_slot *slot = list->element.shape->slots;
    size_t size = list->element.shape->size;
    do {
        uint32_t given = 0;
        rc_frame element = {.data = stack_room(binder, size), .given = &given};
        const char *end =
            element.data ? rc_json_put_quickly(binder, &element, slot, json->at) : NULL;
        if (!end)
            return true;
        json->at = end;
        binder->stack.size += size;
        list->element.index++;
    } while (rc_json_element_quickly(json));
    return false;
}

static void put_elements(rc_binder *binder, rc_json *json, rc_sequence *list)
{
    const rc_slot *slot = list->element.shape->slots;
    bool may_be_clean = takes_clean_values(binder, list, slot);
    while (rc_json_element_quickly(json) &&
           (!may_be_clean || put_clean_elements(binder, json, list))) {
        rc_json_move_to(binder, json, rc_json_position(json));
        rc_frame *element = rc_sequence_next(binder, list);
        rc_put_json_next(binder, json, element, slot);
        element->dropped |= json->fault != NULL;
        rc_sequence_keep(binder, list, (rc_text){NULL, 0});
    }
}

/* Arrays that fill no list: flags, and `@entries` ------------------------------------------ */

static void put_flags(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    rc_claim(binder, frame, slot);
    rc_put_flags(binder, frame, slot, &RC_EMPTY_CELL);
    while (rc_json_element(json)) {
        rc_json_token token = rc_json_value(json);
        rc_cell cell = rc_json_cell(&token);
        rc_json_move_to(binder, json, token.position);
        if (token.kind >= RC_JSON_ARRAY)
            refuse(binder, json, frame, slot, &token);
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

/** Whether the object that has just been entered is one of `@entries`. */
static bool is_entry(rc_json *json, const rc_slot *slot)
{
    const char *const *names = slot->field->entries;
    return slot->name && rc_json_find_member(json, names[0], false).kind > RC_JSON_NULL &&
           rc_json_find_member(json, names[1], false).kind > RC_JSON_NULL;
}

static void put_entry(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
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

static void put_entries(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    bool is_empty = true;
    for (; rc_json_element(json); is_empty = false) {
        rc_json_token token = rc_json_value(json);
        rc_json_move_to(binder, json, token.position);
        if (token.kind == RC_JSON_OBJECT)
            put_entry(binder, json, frame, slot);
        else if (token.kind > RC_JSON_NULL)
            refuse(binder, json, frame, slot, &token);
    }
    if (is_empty && slot->kind == ROWCAST_MAP && rc_claim(binder, frame, slot))
        rc_slot_give(frame, slot);
}

/* Values ----------------------------------------------------------------------------------- */

static void put_sequence(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                         rc_json_kind kind)
{
    rc_sequence sequence;
    if (!rc_sequence_open(binder, &sequence, frame, slot)) {
        rc_json_leave(json, kind);
        return;
    }
    if (kind == RC_JSON_OBJECT)
        put_map(binder, json, &sequence);
    else
        put_elements(binder, json, &sequence);
    rc_sequence_close(binder, &sequence);
}

static void put_verbatim(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                         const rc_json_token *token)
{
    size_t base = binder->stack.size;
    rc_json_copy(json, *token, &binder->stack);
    size_t length = binder->stack.size - base;
    binder->stack.size = base;
    if (length > RC_MAX_VALUE)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    else if (!json->fault && rc_claim(binder, frame, slot) &&
             !rc_quick_string(
                 binder, frame, slot,
                 rc_arena_text(&binder->segment->arena, binder->stack.data + base, length)))
        rc_out_of_memory(binder);
    rc_trace(binder, frame, slot);
}

static void put_object(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                       const rc_json_token *token)
{
    if (slot->kind == ROWCAST_UNION)
        rc_put_json_union(binder, json, frame, slot);
    else if (RC_UNLIKELY(slot->field->entries[0]) && is_entry(json, slot))
        put_entry(binder, json, frame, slot);
    else if (slot->kind == ROWCAST_MAP)
        put_sequence(binder, json, frame, slot, token->kind);
    else if (slot->kind != ROWCAST_STRUCT)
        refuse(binder, json, frame, slot, token);
    else if (rc_enter_struct(binder, &frame, &slot))
        rc_put_json_members(binder, json, frame, slot);
    else
        rc_json_skip(json, *token);
}

static void put_array(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                      const rc_json_token *token)
{
    if (rc_takes_repeats(slot))
        put_sequence(binder, json, frame, slot, token->kind);
    else if (slot->kind == ROWCAST_FLAGS)
        put_flags(binder, json, frame, slot);
    else if (slot->name && slot->field->entries[0])
        put_entries(binder, json, frame, slot);
    else
        refuse(binder, json, frame, slot, token);
}

static void put_in_value_field(rc_binder *binder, rc_json *json, rc_frame *frame,
                               const rc_slot *slot, const rc_json_token *token)
{
    /* A `@value` can be its own struct again, so that one value would go down for ever. */
    if (slot->boxed && rc_frame_depth(frame) >= RC_MAX_DEPTH) {
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    } else if (rc_enter_struct(binder, &frame, &slot)) {
        rc_put_json(binder, json, frame, slot->value, token);
        return;
    }
    rc_json_skip(json, *token);
}

/** Whether JSON's own type rules the scalar out, where the same text in a cell would be read. */
static bool is_wrong_scalar(const rc_binder *binder, const rc_slot *slot, const rc_cell *cell)
{
    bool is_text = cell->form == RC_FORM_JSON_STRING;
    if (slot->field->none && rc_is_none(slot->field, cell, 0))
        return false;
    if (slot->kind == ROWCAST_STRUCT)
        return !is_text || slot == binder->table->shape->slots;
    return cell->form == RC_FORM_BOOLEAN && rc_key_type(slot->type)->kind == ROWCAST_STRING;
}

void rc_put_json(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                 const rc_json_token *token)
{
    if (token->kind <= RC_JSON_NULL)
        return;
    rc_json_move_to(binder, json, token->position);
    if (slot->kind == ROWCAST_JSON) {
        put_verbatim(binder, json, frame, slot, token);
        return;
    }
    if (token->kind == RC_JSON_OBJECT) {
        put_object(binder, json, frame, slot, token);
        return;
    }
    rc_cell cell = rc_json_cell(token);
    /* Empty text makes a field missing, but a record cannot be. */
    bool is_there = token->text.length || slot == binder->table->shape->slots;
    bool has_value_field = slot->kind == ROWCAST_STRUCT && rc_slot_fields(slot)->value &&
                           !slot->field->entries[0] && is_there &&
                           !(slot->field->none && rc_is_none(slot->field, &cell, 0));
    if (has_value_field)
        put_in_value_field(binder, json, frame, slot, token);
    else if (token->kind == RC_JSON_ARRAY)
        put_array(binder, json, frame, slot, token);
    else if (is_there && is_wrong_scalar(binder, slot, &cell))
        refuse(binder, json, frame, slot, token);
    else
        rc_put(binder, frame, slot, &cell);
}

static RC_NEVER_INLINE void put_token(rc_binder *binder, rc_json *json, rc_frame *frame,
                                      const rc_slot *slot)
{
    rc_json_token token = rc_json_value(json);
    rc_put_json(binder, json, frame, slot, &token);
}

/** Plain structs, lists, maps and unions need no token. */
void rc_put_json_next(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    rc_position position = rc_json_position(json);
    if (slot->kind == ROWCAST_LIST && rc_json_enter_quickly(json, '[')) {
        rc_json_move_to(binder, json, position);
        put_sequence(binder, json, frame, slot, RC_JSON_ARRAY);
    } else if (slot->kind == ROWCAST_STRUCT && !slot->boxed && !rc_is_given(frame, slot) &&
               !slot->field->entries[0] && rc_json_enter_quickly(json, '{')) {
        rc_slot_give(frame, slot);
        rc_put_json_members(binder, json, frame, slot);
    } else if (slot->kind == ROWCAST_MAP && !slot->field->entries[0] &&
               rc_json_enter_quickly(json, '{')) {
        rc_json_move_to(binder, json, position);
        put_sequence(binder, json, frame, slot, RC_JSON_OBJECT);
    } else if (slot->kind == ROWCAST_UNION && rc_json_enter_quickly(json, '{')) {
        rc_json_move_to(binder, json, position);
        rc_put_json_union(binder, json, frame, slot);
    } else {
        put_token(binder, json, frame, slot);
    }
}

void rc_put_json_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_text text)
{
    rc_json json;
    rc_json_open_text(&json, text, &binder->scratch);
    /* What lies around the cell counts towards the limit too. */
    json.depth = (uint32_t)RC_MIN(rc_frame_depth(frame), RC_MAX_DEPTH);
    put_token(binder, &json, frame, slot);
    if (rc_json_finish(&json))
        return;
    if (json.out_of_memory)
        rc_out_of_memory(binder);
    else
        rc_bad_value(
            binder, frame, slot, json.fault_code, "%s is not valid JSON: %s%s", rc_quote(text).text,
            json.fault,
            slot->kind == ROWCAST_JSON ? "" : "; if it is not meant to be, give the field a @sep");
}
