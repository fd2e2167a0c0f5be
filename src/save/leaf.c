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

static rc_buffer *fresh_text(rowcast_save *save)
{
    save->text.size = 0;
    save->text.failed = false;
    return &save->text;
}

/** What has been written to fresh_text. */
static rc_text written_text(rowcast_save *save)
{
    bool is_whole = rc_save_got(save, !save->text.failed);
    return (rc_text){rc_buffer_text(&save->text), is_whole ? save->text.size : 0};
}

/* Accepting -------------------------------------------------------------------------------- */

static bool allows_text(rowcast_save *save, const rc_slot *slot, rc_text text)
{
    if (text.length > RC_MAX_VALUE)
        return rc_save_refuse(save, slot, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    return rc_utf8_valid_prefix(text) == text.length ||
           rc_save_refuse(save, slot, ROWCAST_CODE_ENCODING, "the text is not UTF-8");
}

bool rc_leaf_allows(rowcast_save *save, const rc_slot *slot, rowcast_key key)
{
    const rowcast_type *type = slot->type;
    int64_t undeclared = key.integer;
    bool allowed;
    switch (type->kind) {
    case ROWCAST_STRING:
        return key.text ? allows_text(save, slot, rc_text_of(key.text))
                        : rc_save_refuse(save, slot, ROWCAST_CODE_VALUE, "the text is NULL");
    case ROWCAST_F32:
    case ROWCAST_F64:
        return isfinite(key.real) ||
               rc_save_refuse(save, slot, ROWCAST_CODE_VALUE, "the number is not finite");
    case ROWCAST_DATETIME:
        return (key.integer >= EARLIEST && key.integer <= LATEST) ||
               rc_save_refuse(save, slot, ROWCAST_CODE_VALUE, "the year is not from 1 to 9999");
    case ROWCAST_I64:
    case ROWCAST_U64: return true;
    case ROWCAST_BOOL: allowed = key.integer == 0 || key.integer == 1; break;
    case ROWCAST_ENUM: allowed = rc_enum_member(type, key.integer) != NULL; break;
    case ROWCAST_FLAGS:
        for (size_t i = 0; i < type->member_count; i++)
            undeclared &= ~type->members[i].value;
        allowed = !undeclared;
        break;
    default:
        allowed = key.integer >= rc_integer_lowest(type->kind) &&
                  key.integer <= (int64_t)rc_integer_highest(type->kind);
    }
    return allowed || rc_save_refuse(save, slot, ROWCAST_CODE_VALUE, "%lld is not a value of %s",
                                     (long long)key.integer, type->name);
}

static bool make_compact(rowcast_save *save, const rc_slot *slot, rc_text *text)
{
    /* The save's scratch arena would keep the copies of every value until a load ends. */
    rc_arena arena = {.heap = save->heap};
    rc_json json;
    rc_json_open_text(&json, *text, &arena);
    rc_json_copy(&json, rc_json_value(&json), fresh_text(save));
    *text = written_text(save);
    bool is_json = rc_json_finish(&json);
    if (!is_json && rc_save_got(save, !json.out_of_memory))
        rc_save_refuse(save, slot, ROWCAST_CODE_SYNTAX, "the text is not JSON: %s", json.fault);
    rc_arena_free(&arena);
    return is_json;
}

static bool store_text(rowcast_save *save, const rc_slot *slot, rc_text text, void *inside)
{
    if (!allows_text(save, slot, text) ||
        (slot->kind == ROWCAST_JSON && !make_compact(save, slot, &text)))
        return false;
    char *copy = text.length ? rc_undo_allocate(save, text.length + 1) : NULL;
    if (copy) {
        memcpy(copy, text.data, text.length);
        copy[text.length] = '\0';
    }
    rc_pointer_store(inside, copy ? copy : no_text);
    return (copy || !text.length) && rc_save_check(save, slot, inside);
}

static bool store_ref(rowcast_save *save, const rc_slot *slot, rowcast_key key, void *inside)
{
    const rowcast_type *ref = slot->type;
    /* Asking for the table makes a lazy db load it. */
    bool has_rows = rowcast_table_of(save->db, save->schema, ref->table)->count != 0;
    const void *record = has_rows ? rc_ref_target(save->db, ref, &key) : NULL;
    rc_pointer_store(inside, record);
    return record ||
           rc_save_refuse(
               save, slot, ROWCAST_CODE_REF, "no %s has the %s %s", ref->element->name,
               rc_ref_field(ref)->name,
               rc_quote(rc_text_of(rc_key_text(rc_key_type(ref), key, save->digits))).text);
}

bool rc_leaf_store(rowcast_save *save, const rc_slot *slot, rowcast_key key, void *inside)
{
    if (slot->kind == ROWCAST_REF)
        return store_ref(save, slot, key, inside);
    if (is_text(slot->kind))
        return store_text(save, slot, rc_text_of(key.text ? key.text : ""), inside);
    return rc_leaf_allows(save, slot, key) && rc_key_store(NULL, slot->type, key, inside) &&
           rc_save_check(save, slot, inside);
}

const void *rc_leaf_block(const rc_slot *slot, const void *inside)
{
    const void *text = is_text(slot->kind) ? rc_pointer_load(inside) : NULL;
    return text == no_text ? NULL : text;
}

/* Reading ---------------------------------------------------------------------------------- */

static bool keep_text(rowcast_save *save, rc_text text, rowcast_key *key)
{
    key->text = rc_arena_text(&save->scratch, text.data, text.length);
    return rc_save_got(save, key->text);
}

/** Reads a cell as a key of the slot's key type. Text is copied to the scratch arena. */
static bool read_cell(rowcast_save *save, const rc_slot *slot, rc_cell cell, rowcast_key *key)
{
    rc_scalar_reader reader = {.type = rc_key_type(slot->type), .names = slot->names};
    if (!rc_scalar_read(&reader, &cell, key))
        return rc_save_refuse(save, slot, reader.code, "%s", reader.complaint);
    return !is_text(reader.type->kind) || keep_text(save, reader.text, key);
}

static bool read_text(rowcast_save *save, const rc_slot *slot, rc_text text, rowcast_key *key)
{
    return allows_text(save, slot, text) &&
           (is_text(slot->kind)
                ? keep_text(save, text, key)
                : read_cell(save, slot, rc_cell_of(text, RC_FORM_JSON_STRING), key));
}

bool rc_leaf_copy(rowcast_save *save, const rc_slot *slot, const void *from, void *inside)
{
    rowcast_key key = {0};
    if (from && !rc_key_load(slot->type, from, &key) && slot->kind != ROWCAST_STRING)
        return rc_save_refuse(save, slot, ROWCAST_CODE_MISSING, "a value is needed, not NULL");
    const char *given = !from && slot->name ? slot->field->default_text : NULL;
    if (!from && !given && (slot->kind == ROWCAST_REF || slot->kind == ROWCAST_JSON))
        return rc_save_refuse(save, slot, ROWCAST_CODE_MISSING, "there is no value to start from");
    return (!given || read_text(save, slot, rc_text_of(given), &key)) &&
           rc_leaf_store(save, slot, key, inside);
}

/** Reads what we wrote ourselves for this very type, without the detour through text. */
static bool read_plainly(const rc_slot *slot, const rc_datum *datum, rowcast_key *key)
{
    if (datum->kind == RC_ROW_INTEGER) {
        key->integer = (int64_t)datum->bits;
        return slot->kind <= ROWCAST_U64 && (slot->kind != ROWCAST_U64 || key->integer >= 0);
    }
    if (datum->kind == RC_ROW_REAL) {
        key->real = datum->real;
        return slot->kind == ROWCAST_F64 ||
               (slot->kind == ROWCAST_F32 && fabs(key->real) <= FLT_MAX &&
                (double)(float)key->real == key->real);
    }
    int member = datum->kind == RC_ROW_TEXT && slot->kind == ROWCAST_ENUM
                     ? rc_names_find_exact(slot->names, (rc_text){datum->text, (size_t)datum->bits})
                     : RC_NO_NAME;
    if (member >= 0)
        key->integer = slot->type->members[member].value;
    return member >= 0;
}

bool rc_leaf_read(rowcast_save *save, const rc_slot *slot, const rc_datum *datum, void *inside)
{
    rowcast_key key;
    rc_text text = {datum->text, rc_datum_length(*datum)};
    if (datum->kind == RC_ROW_TEXT && is_text(slot->kind))
        return store_text(save, slot, text, inside);
    rc_cell number = {.integer = (int64_t)datum->bits,
                      .form = datum->kind == RC_ROW_REAL ? RC_FORM_REAL : RC_FORM_SIGNED};
    bool read = read_plainly(slot, datum, &key) ||
                (datum->kind == RC_ROW_TEXT ? read_text(save, slot, text, &key)
                                            : read_cell(save, slot, number, &key));
    return read && rc_leaf_store(save, slot, key, inside);
}

/* Spelling --------------------------------------------------------------------------------- */

rc_datum rc_leaf_datum(rowcast_save *save, const rc_slot *slot, const void *inside)
{
    const rowcast_type *type = slot->kind == ROWCAST_REF ? rc_key_type(slot->type) : slot->type;
    rowcast_key key = {0};
    rc_key_load(slot->type, inside, &key);
    if (type->kind <= ROWCAST_U64 && (type->kind != ROWCAST_U64 || key.integer >= 0))
        return (rc_datum){RC_ROW_INTEGER, .bits = (uint64_t)key.integer};
    if (type->kind == ROWCAST_F32 || type->kind == ROWCAST_F64)
        return (rc_datum){RC_ROW_REAL, .real = key.real};
    if (type->kind != ROWCAST_FLAGS)
        return rc_datum_of_text(rc_text_of(rc_key_text(type, key, save->digits)));
    rc_buffer *names = fresh_text(save);
    for (size_t i = 0; i < type->member_count; i++) {
        if (key.integer & type->members[i].value) {
            rc_buffer_puts(names, names->size ? "|" : "");
            rc_buffer_puts(names, type->members[i].name);
        }
    }
    return rc_datum_of_text(written_text(save));
}

rc_text rc_step_of_key(rowcast_save *save, const rc_slot *slot, rowcast_key key)
{
    if (slot->kind <= ROWCAST_U32)
        return (rc_text){save->digits, rc_write_signed(key.integer, save->digits)};
    const char *rest = rc_key_text(slot->type, key, save->digits);
    size_t plain = strcspn(rest, "/%");
    if (!rest[plain])
        return plain ? (rc_text){rest, plain} : rc_text_of("%");
    for (rc_buffer *step = fresh_text(save); *rest; rest++) {
        if (*rest == '/' || *rest == '%')
            rc_buffer_puts(step, *rest == '/' ? "%2F" : "%25");
        else
            rc_buffer_append(step, rest, 1);
    }
    return written_text(save);
}

bool rc_key_of_step(rowcast_save *save, const rc_slot *slot, rc_text step, rowcast_key *key)
{
    if (rc_text_is(step, "%") || !memchr(step.data, '%', step.length))
        return read_text(save, slot, rc_text_is(step, "%") ? rc_text_of("") : step, key);
    for (rc_buffer *plain = fresh_text(save); step.length;) {
        if (rc_text_skip(&step, "%2F")) {
            rc_buffer_puts(plain, "/");
        } else {
            rc_buffer_append(plain, step.data, 1);
            if (!rc_text_skip(&step, "%25"))
                step = rc_text_after(step, 1);
        }
    }
    return read_text(save, slot, written_text(save), key);
}
