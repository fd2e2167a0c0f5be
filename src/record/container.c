/* Lists, arrays and maps whose elements come in order, and storing the elements of any. */
#include "record/container.h"

static void report_missing(void *context, const rc_frame *frame, const rc_slot *slot)
{
    rc_binder *binder = context;
    bool is_key = frame->via->kind == ROWCAST_MAP && slot == RC_ENTRY_KEY(frame);
    binder->at = frame->position;
    rc_bad_value(binder, frame, slot, ROWCAST_CODE_MISSING, "%s is missing",
                 is_key ? "a key" : "the value");
}

void rc_element_keep(rc_binder *binder, rc_frame *element, rc_text name)
{
    const rc_shape *shape = element->shape;
    if (element->dropped)
        return;
    if (shape->visits[RC_FROM].count)
        rc_frame_fill_from(binder, element, name.data ? name : binder->name);
    if (shape->words > 1 || shape->visits[RC_BOXES].count ||
        shape->required[binder->sparse][0] & ~element->given[0])
        rc_walk_missing(element, binder->sparse, report_missing, binder);
    if (!rc_buffer_append(&binder->stack, element->data, shape->size))
        rc_out_of_memory(binder);
    element->index++;
}

static RC_NEVER_INLINE void store_array(rc_binder *binder, const rc_frame *owner,
                                        const rc_slot *slot, const char *from, size_t count)
{
    const rc_shape *shape = slot->inner;
    bool is_buildable = true;
    for (size_t word = 0; word < shape->words; word++)
        is_buildable &= !shape->required[binder->sparse][word];
    size_t length = slot->type->length;
    if (count > length || (count < length && !is_buildable))
        rc_bad_value(binder, owner, slot, ROWCAST_CODE_VALUE,
                     "has %zu element%s, but needs exactly %zu", count, count == 1 ? "" : "s",
                     length);
    char *into = rc_slot_value(owner, slot);
    for (size_t i = 0; i < length; i++) {
        size_t offset = i * shape->size;
        memcpy(into + offset, i < count ? from + offset : shape->blank, shape->size);
    }
}

/** A short list is copied with what follows it, since a copy of one size is quicker. */
static void copy_list(const rc_binder *binder, const char *from, char *into, size_t size)
{
    enum { SHORT = 64 };
    if (size <= SHORT && binder->segment->arena.room >= SHORT &&
        binder->stack.capacity - binder->stack.size >= SHORT)
        memcpy(into, from, SHORT);
    else
        memcpy(into, from, size);
}

void rc_store_elements(rc_binder *binder, const rc_frame *owner, const rc_slot *slot, size_t base,
                       size_t count)
{
    size_t size = binder->stack.size - base;
    count = binder->stack.failed ? 0 : count;
    const char *from = count ? binder->stack.data + base : NULL;
    if (slot->kind == ROWCAST_ARRAY) {
        store_array(binder, owner, slot, from, count);
    } else if (count) {
        char *items = rc_arena_take(&binder->segment->arena, size, slot->type->element->alignment);
        bool is_copied = rc_binder_got(binder, items) != NULL;
        if (items && slot->kind == ROWCAST_MAP)
            is_copied = rc_copy_entries(binder, owner, slot, from, items, count);
        else if (items)
            copy_list(binder, from, items, size);
        if (is_copied)
            *(rowcast_list *)rc_slot_value(owner, slot) = (rowcast_list){items, count};
    }
    binder->stack.size = base;
}
