/* Single values: what a save accepts, and how rows and paths spell them. */
#include "save/leaf.h"

#include <float.h>
#include <math.h>

#include "base/datetime.h"
#include "base/json.h"
#include "base/utf8.h"
#include "record/scalar.h"
#include "table/link.h"

/* The years 1 to 9999, which are all that a datetime's text can spell. */
#define EARLIEST INT64_C(-62135596800000)
#define LATEST INT64_C(253402300799999)

/** All empty strings share this, which nobody frees. */
static const char no_text[] = "";

static bool is_text(rowcast_kind kind)
{
    return kind == ROWCAST_STRING || kind == ROWCAST_JSON;
}

static rc_buffer *fresh_text(rc_save_state *state)
{
    state->text.size = 0;
    state->text.failed = false;
    return &state->text;
}

/* Accepting -------------------------------------------------------------------------------- */

static bool allows_text(rc_save_state *state, const rc_slot *slot, rc_text text)
{
    if (text.length > RC_MAX_VALUE)
        return rc_save_refuse(state, slot, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    return rc_utf8_valid_prefix(text) == text.length ||
           rc_save_refuse(state, slot, ROWCAST_CODE_ENCODING, "the text is not UTF-8");
}

static bool fits_integer(rowcast_kind kind, int64_t integer)
{
    return kind == ROWCAST_I64 || kind == ROWCAST_U64 ||
           (integer >= rc_integer_lowest(kind) && integer <= (int64_t)rc_integer_highest(kind));
}

static bool is_declared(const rowcast_type *flags, int64_t mask)
{
    for (size_t i = 0; i < flags->member_count; i++)
        mask &= ~flags->members[i].value;
    return !mask;
}

/** Whether a scalar that is no text can be written, and read back. */
static bool allows_number(rc_save_state *state, const rc_slot *slot, rowcast_key key)
{
    const rowcast_type *type = slot->type;
    bool allowed;
    switch (type->kind) {
    case ROWCAST_F32:
    case ROWCAST_F64:
        return isfinite(key.real) ||
               rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "the number is not finite");
    case ROWCAST_DATETIME:
        return (key.integer >= EARLIEST && key.integer <= LATEST) ||
               rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "the year is not from 1 to 9999");
    case ROWCAST_BOOL: allowed = key.integer == 0 || key.integer == 1; break;
    case ROWCAST_ENUM: allowed = rc_enum_member(type, key.integer) != NULL; break;
    case ROWCAST_FLAGS: allowed = is_declared(type, key.integer); break;
    default: allowed = fits_integer(type->kind, key.integer); break;
    }
    return allowed || rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "%lld is not a value of %s",
                                     (long long)key.integer, type->name);
}

bool rc_leaf_allows(rc_save_state *state, const rc_slot *slot, rowcast_key key)
{
    if (slot->kind != ROWCAST_STRING)
        return allows_number(state, slot, key);
    return key.text ? allows_text(state, slot, rc_text_of(key.text))
                    : rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "the text is NULL");
}

static bool make_compact(rc_save_state *state, const rc_slot *slot, rc_text *text)
{
    rc_json json;
    rc_arena arena = {.heap = state->heap};
    rc_buffer *compact = fresh_text(state);
    rc_json_open_text(&json, *text, &arena);
    rc_json_copy(&json, rc_json_value(&json), compact);
    bool is_json = rc_json_finish(&json);
    *text = (rc_text){compact->data, compact->size};
    is_json = rc_save_got(state, !json.out_of_memory && !compact->failed) &&
              (is_json || rc_save_refuse(state, slot, ROWCAST_CODE_SYNTAX,
                                         "the text is not JSON: %s", json.fault));
    rc_arena_free(&arena);
    return is_json;
}

static bool store_text(rc_save_state *state, const rc_slot *slot, rc_text text, void *inside)
{
    if (!allows_text(state, slot, text) ||
        (slot->kind == ROWCAST_JSON && !make_compact(state, slot, &text)))
        return false;
    char *copy = text.length ? rc_undo_allocate(&state->undo, text.length + 1) : NULL;
    if (copy) {
        memcpy(copy, text.data, text.length);
        copy[text.length] = '\0';
    }
    rc_pointer_store(inside, copy ? copy : no_text);
    return rc_save_got(state, copy || !text.length) && rc_save_check(state, slot, inside);
}

static bool store_ref(rc_save_state *state, const rc_slot *slot, rowcast_key key, void *inside)
{
    const rowcast_type *ref = slot->type;
    /* Asking for the table makes a lazy db load it. */
    bool has_rows = rowcast_table_of(state->db, state->schema, ref->table)->count != 0;
    const void *record = has_rows ? rc_ref_target(state->db, ref, &key) : NULL;
    rc_pointer_store(inside, record);
    char digits[RC_NUMBER_SIZE];
    return record ||
           rc_save_refuse(state, slot, ROWCAST_CODE_REF, "no %s has the %s %s", ref->element->name,
                          rc_ref_field(ref)->name,
                          rc_quote(rc_text_of(rc_key_text(rc_key_type(ref), key, digits))).text);
}

bool rc_leaf_store(rc_save_state *state, const rc_slot *slot, rowcast_key key, void *inside)
{
    if (slot->kind == ROWCAST_REF)
        return store_ref(state, slot, key, inside);
    if (is_text(slot->kind))
        return store_text(state, slot, rc_text_of(key.text ? key.text : ""), inside);
    return allows_number(state, slot, key) && rc_key_store(NULL, slot->type, key, inside) &&
           rc_save_check(state, slot, inside);
}

const void *rc_leaf_block(const rc_slot *slot, const void *inside)
{
    const void *text = is_text(slot->kind) ? rc_pointer_load(inside) : NULL;
    return text == no_text ? NULL : text;
}

/* Reading ---------------------------------------------------------------------------------- */

static bool keep_text(rc_save_state *state, rc_text text, rowcast_key *key)
{
    key->text = rc_arena_text(&state->scratch, text.data, text.length);
    return rc_save_got(state, key->text);
}

/** Reads a cell as a key of the slot's key type. Text is copied to the scratch arena. */
static bool read_cell(rc_save_state *state, const rc_slot *slot, rc_cell cell, rowcast_key *key)
{
    rc_scalar_reader reader = {.type = rc_key_type(slot->type), .names = slot->names};
    if (!rc_scalar_read(&reader, &cell, key))
        return rc_save_refuse(state, slot, reader.code, "%s", reader.complaint);
    return !is_text(reader.type->kind) || keep_text(state, reader.text, key);
}

static bool read_text(rc_save_state *state, const rc_slot *slot, rc_text text, rowcast_key *key)
{
    return allows_text(state, slot, text) &&
           (is_text(slot->kind)
                ? keep_text(state, text, key)
                : read_cell(state, slot, rc_cell_of(text, RC_FORM_JSON_STRING), key));
}

bool rc_leaf_start(rc_save_state *state, const rc_slot *slot, void *inside)
{
    rowcast_key key = {0};
    const char *given = slot->name ? slot->field->default_text : NULL;
    if (!given && (slot->kind == ROWCAST_REF || slot->kind == ROWCAST_JSON))
        return rc_save_refuse(state, slot, ROWCAST_CODE_MISSING, "there is no value to start from");
    return (!given || read_text(state, slot, rc_text_of(given), &key)) &&
           rc_leaf_store(state, slot, key, inside);
}

/** Reads what we wrote ourselves for this very type, without the detour through text. */
static bool read_plainly(const rc_slot *slot, rc_datum datum, rowcast_key *key)
{
    if (datum.kind == RC_ROW_INTEGER) {
        key->integer = (int64_t)datum.bits;
        return slot->kind <= ROWCAST_U64 && (slot->kind != ROWCAST_U64 || key->integer >= 0);
    }
    if (datum.kind == RC_ROW_REAL) {
        key->real = rc_datum_real(datum);
        return slot->kind == ROWCAST_F64 ||
               (slot->kind == ROWCAST_F32 && fabs(key->real) <= FLT_MAX &&
                (double)(float)key->real == key->real);
    }
    int member = datum.kind == RC_ROW_TEXT && slot->kind == ROWCAST_ENUM
                     ? rc_names_find_exact(slot->names, (rc_text){datum.text, (size_t)datum.bits})
                     : RC_NO_NAME;
    if (member >= 0)
        key->integer = slot->type->members[member].value;
    return member >= 0;
}

bool rc_leaf_read(rc_save_state *state, const rc_slot *slot, rc_datum datum, void *inside)
{
    rowcast_key key;
    rc_text text = {datum.text, rc_datum_length(datum)};
    if (datum.kind == RC_ROW_TEXT && is_text(slot->kind))
        return store_text(state, slot, text, inside);
    rc_cell number = {.integer = (int64_t)datum.bits,
                      .form = datum.kind == RC_ROW_REAL ? RC_FORM_REAL : RC_FORM_SIGNED};
    bool read = read_plainly(slot, datum, &key) ||
                (datum.kind == RC_ROW_TEXT ? read_text(state, slot, text, &key)
                                           : read_cell(state, slot, number, &key));
    return read && rc_leaf_store(state, slot, key, inside);
}

/* Writing ---------------------------------------------------------------------------------- */

static rc_text spell_flags(rc_save_state *state, const rowcast_type *flags, int64_t mask)
{
    rc_buffer *names = fresh_text(state);
    for (size_t i = 0; i < flags->member_count; i++) {
        if (mask & flags->members[i].value) {
            rc_buffer_puts(names, names->size ? "|" : "");
            rc_buffer_puts(names, flags->members[i].name);
        }
    }
    return (rc_text){names->data, names->size};
}

bool rc_leaf_number(rc_save_state *state, const rc_slot *slot, const void *value, rc_datum *datum)
{
    rowcast_key key = {0};
    if (rc_is_integer_kind(slot->kind))
        key.integer = rc_integer_load(slot->kind, value);
    else if (rc_key_load(slot->type, value, &key) && !allows_number(state, slot, key))
        return false;
    datum->kind = slot->kind <= ROWCAST_U64 ? RC_ROW_INTEGER : RC_ROW_REAL;
    datum->bits = (uint64_t)key.integer;
    return rc_save_check(state, slot, value);
}

bool rc_leaf_log(rc_save_state *state, const rc_slot *slot, const void *inside)
{
    const rowcast_type *type = slot->kind == ROWCAST_REF ? rc_key_type(slot->type) : slot->type;
    rowcast_key key = {0};
    rc_key_load(slot->type, inside, &key);
    if (type->kind <= ROWCAST_U64 && (type->kind != ROWCAST_U64 || key.integer >= 0))
        return rc_save_log(state, (rc_datum){RC_ROW_INTEGER, (uint64_t)key.integer, NULL});
    if (type->kind == ROWCAST_F32 || type->kind == ROWCAST_F64)
        return rc_save_log(state, rc_datum_of_real(key.real));
    if (type->kind == ROWCAST_FLAGS) {
        rc_text names = spell_flags(state, type, key.integer);
        return rc_save_got(state, !state->text.failed) &&
               rc_save_log(state, rc_datum_of_text(names));
    }
    char digits[RC_NUMBER_SIZE];
    return rc_save_log(state, rc_datum_of_text(rc_text_of(rc_key_text(type, key, digits))));
}

/* Keys as steps ---------------------------------------------------------------------------- */

rc_text rc_step_of_key(rc_save_state *state, const rc_slot *slot, rowcast_key key)
{
    rc_buffer *step = fresh_text(state);
    if (!rc_save_got(state, rc_buffer_reserve(step, RC_NUMBER_SIZE)))
        return (rc_text){0};
    if (slot->kind <= ROWCAST_U32)
        return (rc_text){step->data, rc_write_signed(key.integer, step->data)};
    const char *rest = rc_key_text(slot->type, key, step->data);
    size_t plain = strcspn(rest, "/%");
    if (!rest[plain])
        return plain ? (rc_text){rest, plain} : rc_text_of("%");
    for (; *rest; rest++) {
        if (*rest == '/' || *rest == '%')
            rc_buffer_puts(step, *rest == '/' ? "%2F" : "%25");
        else
            rc_buffer_append(step, rest, 1);
    }
    return rc_save_got(state, !step->failed) ? (rc_text){step->data, step->size} : (rc_text){0};
}

bool rc_key_of_step(rc_save_state *state, const rc_slot *slot, rc_text step, rowcast_key *key)
{
    if (rc_text_is(step, "%") || !memchr(step.data, '%', step.length))
        return read_text(state, slot, rc_text_is(step, "%") ? rc_text_of("") : step, key);
    rc_buffer *plain = fresh_text(state);
    while (step.length) {
        if (rc_text_skip(&step, "%2F")) {
            rc_buffer_puts(plain, "/");
        } else {
            rc_buffer_append(plain, step.data, 1);
            if (!rc_text_skip(&step, "%25"))
                step = rc_text_after(step, 1);
        }
    }
    return rc_save_got(state, !plain->failed) &&
           read_text(state, slot, (rc_text){plain->data, plain->size}, key);
}
