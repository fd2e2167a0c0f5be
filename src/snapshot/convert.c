/*
 * Reading a snapshot through the binder, as a source like any other.
 *
 * Fields, enum members and flags go by name, and refs by key. `@name` counts on either side, so
 * that a rename is also followed back.
 */
#include "base/datetime.h"
#include "base/loose.h"
#include "base/utf8.h"
#include "record/container.h"
#include "record/json_binding.h"
#include "record/route.h"
#include "snapshot/image.h"

typedef struct converter {
    rc_binder binder;
    const rc_image *image;
    rc_data_model model;
    rc_dict pairings; /**< By stored struct and slot: for each stored field, its slot or NULL. */
} converter;

/** A value in the snapshot. */
typedef struct value {
    const rowcast_type *type;
    const char *at; /**< NULL if it is absent. */
} value;

static void put(converter *self, rc_frame *frame, const rc_slot *slot, value from);

/* Stored values ---------------------------------------------------------------------------- */

static const char *follow(const converter *self, const char *at)
{
    uint64_t pointer = rc_word_load(at, self->model.pointer_size);
    return pointer ? self->image->bytes + (pointer - self->image->address) : NULL;
}

static value field_of(value whole, size_t position)
{
    const rowcast_field *field = &whole.type->fields[position];
    return (value){field->type, whole.at + field->offset};
}

static value unwrap(const converter *self, value from)
{
    const rowcast_type *type = from.type;
    if (type->kind != ROWCAST_OPTIONAL)
        return from;
    if (type->value_offset)
        return (value){type->element, *from.at ? from.at + type->value_offset : NULL};
    const char *target = follow(self, from.at);
    return (value){type->element,
                   !target || type->element->kind == ROWCAST_STRUCT ? target : from.at};
}

static bool is_called(const rowcast_field *field, const char *name)
{
    for (const char *const *other = field->names; other && *other; other++)
        if (strcmp(*other, name) == 0)
            return true;
    return rc_names_match(rc_text_of(field->name), rc_text_of(name));
}

/** The stored field that a ref is read by: the one that `slot` goes by now, if it was there. */
static size_t key_position(const rowcast_type *ref, const rc_slot *slot)
{
    const rowcast_type *record = ref->element;
    const rowcast_field *key = slot->kind == ROWCAST_REF ? rc_ref_field(slot->type) : NULL;
    if (!key || strcmp(key->name, rc_ref_field(ref)->name) == 0 ||
        !rc_names_match(rc_text_of(record->name), rc_text_of(slot->type->element->name)))
        return ref->target;
    for (size_t i = 0; i < record->field_count; i++)
        if (is_called(key, record->fields[i].name) || is_called(&record->fields[i], key->name))
            return i;
    return ref->target;
}

/** Opens optionals, and follows refs to their keys. */
static value resolve(const converter *self, value from, const rc_slot *slot)
{
    from = unwrap(self, from);
    for (bool first = true; from.at && from.type->kind == ROWCAST_REF; first = false) {
        value record = {from.type->element, follow(self, from.at)};
        size_t key = first ? key_position(from.type, slot) : from.type->target;
        from = unwrap(self, field_of(record, key));
    }
    return from;
}

/** Of a stored name and its other spellings, the first that `names` knows. */
static rc_text spelling(const rc_names *names, const char *name, const char *const *others)
{
    if (names && others && rc_names_find(names, rc_text_of(name)) == RC_NO_NAME)
        for (; *others; others++)
            if (rc_names_find(names, rc_text_of(*others)) >= 0)
                return rc_text_of(*others);
    return rc_text_of(name);
}

static rc_cell member_cell(const rc_slot *slot, const rowcast_member *member)
{
    return rc_cell_of(spelling(slot->names, member->name, member->names), RC_FORM_JSON_STRING);
}

/* Scalars ---------------------------------------------------------------------------------- */

static void refuse(converter *self, const rc_frame *frame, const rc_slot *slot, value from)
{
    rc_bad_value(&self->binder, frame, slot, ROWCAST_CODE_VALUE,
                 "expected %s, but the snapshot has %s", slot->type->name, from.type->name);
}

static void put_text(converter *self, rc_frame *frame, const rc_slot *slot, value from)
{
    rc_text text = rc_text_of(follow(self, from.at));
    rc_cell cell = rc_cell_of(text, RC_FORM_JSON_STRING);
    if (text.length > RC_MAX_VALUE)
        rc_bad_value(&self->binder, frame, slot, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    else if (rc_utf8_valid_prefix(text) != text.length)
        rc_bad_value(&self->binder, frame, slot, ROWCAST_CODE_ENCODING, "the text is not UTF-8");
    else if (from.type->kind == ROWCAST_JSON)
        rc_put_json_text(&self->binder, frame, slot, text);
    else if (slot->kind == ROWCAST_JSON)
        refuse(self, frame, slot, from);
    else
        rc_put(&self->binder, frame, slot, &cell);
}

static void put_flags(converter *self, rc_frame *frame, const rc_slot *slot, value from)
{
    uint64_t bits = rc_word_load(from.at, from.type->size);
    if (!rc_claim(&self->binder, frame, slot))
        return;
    rc_put_flags(&self->binder, frame, slot, &RC_EMPTY_CELL);
    for (size_t i = 0; i < from.type->member_count; i++) {
        if (bits & (uint64_t)from.type->members[i].value) {
            rc_cell name = member_cell(slot, &from.type->members[i]);
            rc_put_flags(&self->binder, frame, slot, &name);
        }
    }
}

/** `digits` has RC_NUMBER_SIZE bytes. */
static rc_cell cell_of(const rc_slot *slot, value from, char *digits)
{
    float single;
    rc_cell cell = {.form = RC_FORM_REAL};
    switch (from.type->kind) {
    case ROWCAST_BOOL: return rc_cell_of(rc_text_of(*from.at ? "true" : "false"), RC_FORM_BOOLEAN);
    case ROWCAST_F32:
        memcpy(&single, from.at, sizeof single);
        return (rc_cell){.real = single, .form = RC_FORM_SINGLE};
    case ROWCAST_F64: memcpy(&cell.real, from.at, sizeof cell.real); return cell;
    default: break;
    }
    int64_t integer = rc_stored_integer(from.type, from.at);
    if (from.type->kind == ROWCAST_ENUM)
        return member_cell(slot, rc_enum_member(from.type, integer));
    if (from.type->kind == ROWCAST_DATETIME)
        return rc_cell_of((rc_text){digits, rc_write_datetime(integer, digits)},
                          RC_FORM_JSON_STRING);
    return (rc_cell){.integer = integer,
                     .form = from.type->kind == ROWCAST_U64 ? RC_FORM_UNSIGNED : RC_FORM_SIGNED};
}

/* Containers ------------------------------------------------------------------------------- */

/** A snapshot does not keep the names of files, so it cannot serve a `@from` that is new. */
static void require_from_fields(converter *self, const rc_slot *slot, const rc_slot **pairs,
                                size_t count)
{
    for (size_t i = 0; i < slot->type->field_count; i++) {
        const rc_slot *child = &slot->children[i];
        bool served = !child->field->from;
        for (size_t j = 0; !served && j < count; j++)
            served = pairs[j] == child;
        if (!served)
            rc_bad_source(&self->binder, ROWCAST_ERROR, ROWCAST_CODE_MISSING,
                          "the snapshot has no %s.%s, which @from takes from the sources; bake "
                          "it again",
                          slot->type->name, child->name);
    }
}

/** For each field of the stored struct, the child of `slot` that takes it. NULL on failure. */
static const rc_slot **pairs_of(converter *self, const rowcast_type *stored, const rc_slot *slot)
{
    rc_binder *binder = &self->binder;
    const void *key[] = {stored, slot};
    rc_dict_entry *entry = rc_dict_put(&self->pairings, &binder->arena, RC_BYTES_OF(key));
    if (entry && entry->value)
        return entry->value;
    const rc_slot **pairs =
        entry ? RC_NEW(&binder->arena, const rc_slot *, stored->field_count + 1) : NULL;
    if (!pairs) {
        rc_out_of_memory(binder);
        return NULL;
    }
    for (size_t i = 0; i < stored->field_count; i++) {
        const rowcast_field *field = &stored->fields[i];
        rc_text name = spelling(slot->names, field->name, field->names);
        rc_meaning *meaning = rc_meaning_of(binder, slot, name, RC_MEMBERS);
        if (rc_meaning_use(binder, slot, meaning))
            pairs[i] = meaning->plain;
    }
    require_from_fields(self, slot, pairs, stored->field_count);
    entry->value = pairs;
    return pairs;
}

static void put_fields(converter *self, rc_frame *frame, const rc_slot *slot, value from)
{
    const rc_slot **pairs = pairs_of(self, from.type, slot);
    for (size_t i = 0; pairs && i < from.type->field_count; i++)
        if (pairs[i])
            put(self, frame, pairs[i], field_of(from, i));
}

static void put_union(converter *self, rc_frame *frame, const rc_slot *slot, value from)
{
    const rowcast_member *member = &from.type->members[rc_word_load(from.at, sizeof(int32_t))];
    rc_cell tag = member_cell(slot, member);
    rc_frame *box = rc_choose(&self->binder, frame, slot, &tag);
    const char *fields = follow(self, from.at + self->model.pointer_size);
    if (box)
        put_fields(self, box, box->shape->slots, (value){member->type, fields});
}

static void put_elements(converter *self, rc_frame *frame, const rc_slot *slot, value from)
{
    rc_data_model model = self->model;
    value element = {from.type->element, from.at};
    uint64_t count = from.type->length;
    if (from.type->kind != ROWCAST_ARRAY) {
        element.at = follow(self, from.at);
        count = rc_word_load(from.at + model.pointer_size, model.pointer_size);
    }
    rc_sequence sequence;
    if (!rc_sequence_open(&self->binder, &sequence, frame, slot))
        return;
    for (; count--; element.at += rc_size_in(model, element.type)) {
        rc_frame *into = rc_sequence_next(&self->binder, &sequence);
        if (slot->kind == ROWCAST_MAP) {
            put(self, into, RC_ENTRY_KEY(into), field_of(element, 0));
            put(self, into, RC_ENTRY_VALUE(into), field_of(element, 1));
        } else {
            put(self, into, into->shape->slots, element);
        }
        rc_sequence_keep(&self->binder, &sequence, (rc_text){NULL, 0});
    }
    rc_sequence_close(&self->binder, &sequence);
}

/** Absent stays absent where it can, even if the field has a default. */
static void put_absent(converter *self, rc_frame *frame, const rc_slot *slot)
{
    if (slot->optional && rc_claim(&self->binder, frame, slot)) {
        memset(frame->data + slot->start, 0, slot->whole->size);
        rc_bit_set(frame->given, slot->index);
    }
}

static void put(converter *self, rc_frame *frame, const rc_slot *slot, value from)
{
    from = resolve(self, from, slot);
    rowcast_kind kind = from.type->kind;
    bool are_lists = (kind == ROWCAST_LIST || kind == ROWCAST_ARRAY) &&
                     (slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_ARRAY);
    if (!from.at) {
        put_absent(self, frame, slot);
    } else if (kind == ROWCAST_STRING || kind == ROWCAST_JSON) {
        put_text(self, frame, slot, from);
    } else if (kind <= ROWCAST_ENUM) {
        char digits[RC_NUMBER_SIZE];
        rc_cell cell = cell_of(slot, from, digits);
        rc_put(&self->binder, frame, slot, &cell);
    } else if (kind != slot->kind && !are_lists) {
        refuse(self, frame, slot, from);
    } else if (kind == ROWCAST_FLAGS) {
        put_flags(self, frame, slot, from);
    } else if (kind == ROWCAST_UNION) {
        put_union(self, frame, slot, from);
    } else if (kind != ROWCAST_STRUCT) {
        put_elements(self, frame, slot, from);
    } else if (rc_enter_struct(&self->binder, &frame, &slot)) {
        put_fields(self, frame, slot, from);
    }
}

/* Tables ----------------------------------------------------------------------------------- */

/** The position of the stored table with this name, else with a like one, else past the end. */
static size_t find_table(const rowcast_schema *schema, const char *name)
{
    size_t found = schema->table_count;
    for (size_t i = 0; i < schema->table_count; i++) {
        const char *other = schema->tables[i].type->name;
        if (strcmp(name, other) == 0)
            return i;
        if (rc_names_match(rc_text_of(name), rc_text_of(other)))
            found = i;
    }
    return found;
}

static void put_records(converter *self, const rowcast_type *type, const rc_pool *rows)
{
    rc_binder *binder = &self->binder;
    const rc_slot *root = binder->table->shape->slots;
    bool going = pairs_of(self, type, root) != NULL;
    for (size_t row = 0; going && row < rows->count; row++) {
        rc_frame *record = rc_record_begin(binder, (rc_position){(uint32_t)row + 1, 0});
        if (!record)
            return;
        const char *at = self->image->bytes + rows->offset + row * rows->stride;
        put_fields(self, record, root, (value){type, at});
        going = rc_record_end(binder);
        if (!rc_progress_step(binder->job->reading->progress, 0))
            going = rc_report_fail(&binder->segment->report, ROWCAST_CANCELLED);
    }
}

void rc_image_read(const rc_image *image, rc_job *job)
{
    const char *name = job->table->type->name;
    size_t table = find_table(image->schema, name);
    converter self = {.image = image, .model = image->pools.finder.model};
    if (table == image->schema->table_count) {
        rc_report_error(&job->report, ROWCAST_CODE_MISSING, &job->place,
                        "the snapshot has no table %s", name);
    } else if (rc_binder_open(&self.binder, job, NULL)) {
        put_records(&self, image->schema->tables[table].type, &image->pools.items[table]);
        rc_binder_close(&self.binder);
    }
}
