/* Moving about in frames: boxes, paths and walks. */
#include "record/shape.h"

const char rc_empty_text[] = "";

void rc_slot_reset(const rc_frame *frame, const rc_slot *slot)
{
    memcpy(frame->data + slot->start, frame->shape->blank + slot->start, slot->whole->size);
    rc_bit_clear(frame->given, slot->index);
    for (size_t i = 0; slot->children && i < slot->type->field_count; i++)
        rc_slot_reset(frame, &slot->children[i]);
}

bool rc_frame_has_values(const rc_frame *frame)
{
    for (const rc_slot *slot = frame->shape->slots + 1;
         slot < frame->shape->slots + frame->shape->count; slot++)
        if (!slot->children && rc_is_given(frame, slot))
            return true;
    return false;
}

/** Where the pointer to a slot's box is kept, and the box's shape. */
static void *box_pointer(const rc_frame *frame, const rc_slot *slot, const rc_shape **shape)
{
    rowcast_union *choice = rc_slot_value(frame, slot);
    *shape = slot->boxed ? slot->inner : slot->cases[choice->kind];
    return slot->boxed ? (void *)choice : (void *)&choice->value;
}

bool rc_frame_box(const rc_frame *frame, const rc_slot *slot, rc_frame *box)
{
    if (!slot->boxed && slot->kind != ROWCAST_UNION)
        return false;
    const rc_shape *shape;
    char *data = rc_pointer_load(box_pointer(frame, slot, &shape));
    if (!data)
        return false;
    rc_box_frame(box, shape, data);
    box->parent = frame;
    box->via = slot;
    box->position = frame->position;
    return true;
}

static void write_subscript(rc_buffer *into, const rc_frame *element)
{
    const rc_slot *key_slot = &element->shape->slots[RC_KEY_SLOT];
    rowcast_key key;
    if (element->via->kind != ROWCAST_MAP) {
        rc_buffer_printf(into, "[%zu]", element->index);
    } else if ((!element->given || rc_is_given(element, key_slot)) &&
               rc_key_load(key_slot->type, rc_slot_value(element, key_slot), &key)) {
        rc_buffer_puts(into, "[");
        rc_key_write(into, key_slot->type, key);
        rc_buffer_puts(into, "]");
    }
}

void rc_path_write(rc_buffer *into, const rc_frame *frame, const rc_slot *slot)
{
    size_t start = into->size;
    if (slot->parent) {
        rc_path_write(into, frame, slot->parent);
    } else if (frame->parent) {
        rc_path_write(into, frame->parent, frame->via);
        if (rc_slot_is_sequence(frame->via))
            write_subscript(into, frame);
    }
    if (slot->name)
        rc_buffer_printf(into, "%s%s", into->size > start ? "." : "", slot->name);
}

/** Makes `element` the frame of a sequence's first element, and returns how many there are. */
static size_t first_element(const rc_frame *frame, const rc_slot *slot, rc_frame *element)
{
    rowcast_list list = rc_elements(slot->type, rc_slot_value(frame, slot));
    *element =
        (rc_frame){.data = (char *)list.items, .shape = slot->inner, .parent = frame, .via = slot};
    return list.count;
}

void rc_walk(const rc_frame *frame, rc_concern concern, rc_visit_fn *visit, void *context)
{
    rc_slots visits = frame->shape->visits[concern];
    for (size_t i = 0; i < visits.count; i++) {
        const rc_slot *slot = visits.items[i];
        rc_frame inner;
        if (rc_slot_is_absent(frame, slot))
            continue;
        if (rc_slot_is_sequence(slot) && slot->inner->visits[concern].count) {
            size_t count = first_element(frame, slot, &inner);
            for (; inner.index < count; inner.index++, inner.data += inner.shape->size)
                rc_walk(&inner, concern, visit, context);
        } else if (slot->kind >= ROWCAST_STRUCT && rc_frame_box(frame, slot, &inner)) {
            rc_walk(&inner, concern, visit, context);
        }
        if (slot->concerns >> concern & 1)
            visit(context, frame, slot);
    }
}

void rc_walk_missing(const rc_frame *frame, bool sparse, rc_visit_fn *visit, void *context)
{
    const rc_shape *shape = frame->shape;
    for (size_t word = 0; word < shape->words; word++) {
        for (uint32_t bits = shape->required[sparse][word] & ~frame->given[word]; bits;
             bits &= bits - 1) {
            const rc_slot *slot = &shape->slots[32 * word + (size_t)__builtin_ctz(bits)];
            if (slot->kind != ROWCAST_STRING ||
                rc_pointer_load(rc_slot_value(frame, slot)) != rc_empty_text)
                visit(context, frame, slot);
        }
    }
    rc_frame box;
    for (size_t i = 0; i < shape->visits[RC_BOXES].count; i++)
        if (rc_frame_box(frame, shape->visits[RC_BOXES].items[i], &box))
            rc_walk_missing(&box, sparse, visit, context);
}

static bool copy_behind(rc_arena *arena, void *pointer, size_t size, char **copy)
{
    *copy = rc_arena_take(arena, size, 8);
    if (*copy)
        rc_pointer_store(pointer, memcpy(*copy, rc_pointer_load(pointer), size));
    return *copy != NULL;
}

static bool detach_all(rc_arena *arena, const rc_frame *frame, rc_concern concern, bool boxes)
{
    rc_slots visits = frame->shape->visits[concern];
    for (size_t i = 0; i < visits.count; i++) {
        const rc_slot *slot = visits.items[i];
        bool wanted = boxes ? slot->kind >= ROWCAST_STRUCT : rc_slot_is_sequence(slot);
        if (wanted && !rc_slot_detach(arena, frame, slot))
            return false;
    }
    return true;
}

bool rc_slot_detach(rc_arena *arena, const rc_frame *frame, const rc_slot *slot)
{
    rc_frame inner;
    if (!slot->parent && slot->children)
        return detach_all(arena, frame, RC_BOXES, true) && detach_all(arena, frame, RC_REFS, false);
    if (rc_frame_box(frame, slot, &inner)) {
        void *pointer = box_pointer(frame, slot, &inner.shape);
        return copy_behind(arena, pointer, rc_box_size(inner.shape), &inner.data) &&
               rc_slot_detach(arena, &inner, inner.shape->slots);
    }
    if (!rc_slot_is_sequence(slot) || !slot->inner->visits[RC_REFS].count)
        return true;
    size_t count = first_element(frame, slot, &inner);
    if (count && slot->kind != ROWCAST_ARRAY &&
        !copy_behind(arena, rc_slot_value(frame, slot), count * inner.shape->size, &inner.data))
        return false;
    for (; inner.index < count; inner.index++, inner.data += inner.shape->size)
        if (!rc_slot_detach(arena, &inner, inner.shape->slots))
            return false;
    return true;
}
