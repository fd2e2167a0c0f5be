/* The value rules for scalars. */
#include "record/scalar.h"

#include <inttypes.h>
#include <math.h>

#include "base/boolean.h"
#include "base/datetime.h"

/* A spreadsheet keeps 15 digits, and a double holds every integer up to 2^53. */
#define SHEET_LIMIT 1e15
#define DOUBLE_LIMIT 9007199254740992.0

static const rc_number_style with_point = {.decimal = '.'};

/** Notes why `text` cannot be read: its quotation, and then the rest of the message. */
RC_PRINTF(4, 5)
static bool complain(rc_scalar_reader *reader, rowcast_code code, rc_text text, const char *format,
                     ...)
{
    int length = snprintf(reader->complaint, sizeof reader->complaint, "%s ", rc_quote(text).text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->complaint + length, sizeof reader->complaint - (size_t)length, format,
              arguments);
    va_end(arguments);
    reader->code = code;
    return false;
}

static bool is_serial(const rc_cell *cell)
{
    return cell->form == RC_FORM_SERIAL_1900 || cell->form == RC_FORM_SERIAL_1904;
}

rc_cell rc_cell_with_text(const rc_cell *cell, char *digits)
{
    double real;
    size_t length;
    if (cell->form == RC_FORM_SIGNED)
        length = rc_write_signed(cell->integer, digits);
    else if (cell->form == RC_FORM_UNSIGNED)
        length = rc_write_unsigned((uint64_t)cell->integer, digits);
    else if (cell->form >= RC_FORM_REAL && !isfinite(cell->real))
        return rc_cell_of(rc_text_of(isnan(cell->real) ? "NaN" : "Infinity"), RC_FORM_NUMBER);
    else if (cell->form >= RC_FORM_REAL)
        length = rc_write_real(cell->real, cell->form == RC_FORM_SINGLE, digits);
    else if (is_serial(cell) &&
             rc_read_real(rc_cell_text(cell), with_point, false, &real) == RC_NUMBER_OK)
        length = rc_write_real(real, false, digits);
    else
        return rc_cell_of(rc_cell_text(cell), (rc_form)cell->form);
    return rc_cell_of((rc_text){digits, length}, is_serial(cell) ? cell->form : RC_FORM_NUMBER);
}

static rc_number_style style_of(const rc_scalar_reader *reader, const rc_cell *cell,
                                bool is_integer)
{
    if (cell->form >= RC_FORM_NUMBER)
        return with_point;
    bool in_grid = cell->form <= RC_FORM_QUOTED;
    return (rc_number_style){reader->decimal, in_grid && (is_integer || reader->semicolons)};
}

static bool complain_of_mark(rc_scalar_reader *reader, rc_text text)
{
    return complain(reader, ROWCAST_CODE_AMBIGUOUS, text,
                    "could have a decimal mark or a thousands separator; name the decimal mark "
                    "with the source's decimal: option");
}

static bool read_integer(rc_scalar_reader *reader, rowcast_kind kind, rc_text text,
                         rc_number_style style, int64_t *value)
{
    rc_integer integer;
    rc_number_status status = rc_read_integer(text, style, &integer);
    if (status == RC_NUMBER_AMBIGUOUS)
        return complain_of_mark(reader, text);
    if (status != RC_NUMBER_OK && status != RC_NUMBER_RANGE)
        return complain(reader, ROWCAST_CODE_VALUE, text, "is not a whole number");
    if (status == RC_NUMBER_RANGE || !rc_integer_fits(kind, integer.negative, integer.magnitude))
        return complain(reader, ROWCAST_CODE_VALUE, text,
                        "does not fit in %s, which holds %" PRId64 " to %" PRIu64,
                        rc_scalar_types[kind].name, rc_integer_lowest(kind),
                        rc_integer_highest(kind));
    *value = (int64_t)(integer.negative ? 0 - integer.magnitude : integer.magnitude);
    return true;
}

static bool read_real(rc_scalar_reader *reader, rc_text text, rc_number_style style, double *value)
{
    switch (rc_read_real(text, style, reader->type->kind == ROWCAST_F32, value)) {
    case RC_NUMBER_OK: return true;
    case RC_NUMBER_AMBIGUOUS: return complain_of_mark(reader, text);
    case RC_NUMBER_RANGE:
        return complain(reader, ROWCAST_CODE_VALUE, text, "does not fit in %s", reader->type->name);
    default: return complain(reader, ROWCAST_CODE_VALUE, text, "is not a number");
    }
}

static bool read_boolean(rc_scalar_reader *reader, rc_text text, int64_t *value)
{
    bool truth = false;
    bool is_read = rc_read_boolean(text, &truth);
    *value = truth;
    return is_read || complain(reader, ROWCAST_CODE_VALUE, text, "is not true or false");
}

static bool read_datetime(rc_scalar_reader *reader, const rc_cell *cell, rc_text text,
                          int64_t *value)
{
    double serial;
    if (is_serial(cell))
        return (rc_read_real(text, with_point, false, &serial) == RC_NUMBER_OK &&
                rc_datetime_from_serial(serial, cell->form == RC_FORM_SERIAL_1904, value)) ||
               complain(reader, ROWCAST_CODE_VALUE, text, "is not the number of a real date%s",
                        reader->format ? "; @format reads only cells that are stored as text" : "");
    switch (rc_read_datetime(text, reader->format, value)) {
    case RC_DATETIME_OK: return true;
    case RC_DATETIME_AMBIGUOUS:
        return complain(reader, ROWCAST_CODE_AMBIGUOUS, text,
                        "could be more than one date; give the field a @format, such as "
                        "@format(\"%%d/%%m/%%Y\"), or @format(\"%%s\") for Unix seconds");
    case RC_DATETIME_TOO_FINE:
        return complain(reader, ROWCAST_CODE_VALUE, text, "is finer than a millisecond");
    default:
        return complain(reader, ROWCAST_CODE_VALUE, text, "is not a date%s%s",
                        reader->format ? " in the form " : "",
                        reader->format ? reader->format : "");
    }
}

static uint64_t declared_bits(const rowcast_type *flags)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < flags->member_count; i++)
        bits |= (uint64_t)flags->members[i].value;
    return bits;
}

/** A member of an enum or flags, by name or by number. */
static bool read_member(rc_scalar_reader *reader, rc_text text, int64_t *value)
{
    const rowcast_type *type = reader->type;
    rc_integer number;
    bool is_number = rc_read_integer(text, (rc_number_style){0, true}, &number) == RC_NUMBER_OK;
    /* Loosely, -1 would be the name "1". */
    int position =
        is_number ? rc_names_find_exact(reader->names, text) : rc_names_find(reader->names, text);
    if (position >= 0) {
        *value = type->members[position].value;
        return true;
    }
    if (position == RC_TWO_NAMES)
        return complain(reader, ROWCAST_CODE_AMBIGUOUS, text,
                        "fits two members of %s; spell it as the schema does", type->name);
    if (is_number && read_integer(reader, type->element->kind, text, with_point, value) &&
        (type->kind == ROWCAST_ENUM ? rc_enum_member(type, *value) != NULL
                                    : !((uint64_t)*value & ~declared_bits(type))))
        return true;
    return complain(reader, ROWCAST_CODE_VALUE, text, "is not a%s %s%s",
                    strchr("AEIOaeio", type->name[0]) ? "n" : "", type->name,
                    reader->terse ? "" : rc_names_suggest(type, text).text);
}

/** Takes the text up to the next mark between flags, and passes over the mark. */
static rc_text take_flag(const rc_scalar_reader *reader, rc_text *text)
{
    const char *own = reader->separator && *reader->separator ? reader->separator : NULL;
    rc_text name = {text->data, 0};
    for (; text->length; name.length++, *text = rc_text_after(*text, 1))
        if ((own && rc_text_skip(text, own)) || rc_text_skip(text, ",") || rc_text_skip(text, "|"))
            break;
    return rc_text_trim(name);
}

static bool read_flags(rc_scalar_reader *reader, rc_text text, int64_t *value)
{
    for (*value = 0; text.length;) {
        int64_t bits = 0;
        rc_text name = take_flag(reader, &text);
        if (name.length && !read_member(reader, name, &bits))
            return false;
        *value |= bits;
    }
    return true;
}

/**
 * Judges a number that was stored as a double, for a type that needs all its digits. A sheet's
 * 3300.0000000000005 becomes 3300.
 */
static bool make_exact(rc_scalar_reader *reader, const rc_cell *stored, rc_cell *cell)
{
    double real;
    rc_text text = rc_cell_text(cell);
    bool is_string = reader->type->kind == ROWCAST_STRING;
    if (rc_read_real(text, with_point, false, &real) != RC_NUMBER_OK)
        return true;
    double size = real < 0 ? -real : real;
    if (!is_serial(stored))
        return is_string || size < (stored->form == RC_FORM_SINGLE ? 16777216.0 : DOUBLE_LIMIT) ||
               complain(reader, ROWCAST_CODE_VALUE, text,
                        "is stored as a float that is too large to be exact; store it as text");
    if (size >= SHEET_LIMIT)
        return complain(reader, ROWCAST_CODE_VALUE, text,
                        "has more than the 15 digits that a spreadsheet keeps; format the cell "
                        "as text, and type it again");
    int64_t whole = (int64_t)(size + 0.5);
    double tolerance = 0.5 / SHEET_LIMIT;
    for (int64_t rest = (int64_t)size; rest; rest /= 10)
        tolerance *= 10;
    if (!is_string && whole && size - (double)whole < tolerance && (double)whole - size < tolerance)
        cell->length = (uint32_t)rc_write_signed(real < 0 ? -whole : whole, reader->digits);
    return true;
}

bool rc_scalar_read(rc_scalar_reader *reader, const rc_cell *cell, rowcast_key *key)
{
    rowcast_kind kind = reader->type->kind;
    bool is_real = kind == ROWCAST_F32 || kind == ROWCAST_F64;
    bool was_double = is_serial(cell) || cell->form >= RC_FORM_REAL;
    rc_cell written = rc_cell_with_text(cell, reader->digits);
    if (was_double && !is_real && kind != ROWCAST_DATETIME && !make_exact(reader, cell, &written))
        return false;
    reader->text = rc_cell_text(&written);
    rc_text text = kind == ROWCAST_STRING ? reader->text : rc_text_trim_blanks(reader->text);
    rc_number_style style = style_of(reader, &written, !is_real);
    switch (kind) {
    case ROWCAST_STRING:
    case ROWCAST_JSON: return true;
    case ROWCAST_BOOL: return read_boolean(reader, text, &key->integer);
    case ROWCAST_F32:
    case ROWCAST_F64: return read_real(reader, text, style, &key->real);
    case ROWCAST_DATETIME: return read_datetime(reader, &written, text, &key->integer);
    case ROWCAST_ENUM: return read_member(reader, text, &key->integer);
    case ROWCAST_FLAGS: return read_flags(reader, text, &key->integer);
    default: return read_integer(reader, kind, text, style, &key->integer);
    }
}

bool rc_scalar_read_plain(rc_scalar_reader *reader, const char *text, rowcast_key *key)
{
    rc_cell cell = rc_cell_of(rc_text_of(text), RC_FORM_JSON_STRING);
    key->text = text;
    return rc_scalar_read(reader, &cell, key);
}

static bool numbers_equal(rc_text text, rc_number_style style, rc_text none)
{
    rc_integer integers[2];
    double reals[2];
    if (rc_read_integer(none, with_point, &integers[0]) == RC_NUMBER_OK)
        return rc_read_integer(text, style, &integers[1]) == RC_NUMBER_OK &&
               integers[0].magnitude == integers[1].magnitude &&
               integers[0].negative == integers[1].negative;
    return rc_read_real(none, with_point, false, &reals[0]) == RC_NUMBER_OK &&
           rc_read_real(text, style, false, &reals[1]) == RC_NUMBER_OK && reals[0] == reals[1];
}

bool rc_is_none(const rowcast_field *field, const rc_cell *cell, char decimal)
{
    char digits[RC_NUMBER_SIZE];
    rc_cell written = rc_cell_with_text(cell, digits);
    rc_text text = rc_cell_text(&written);
    rc_text bare = rc_text_trim_blanks(text);
    rc_number_style style =
        written.form >= RC_FORM_NUMBER ? with_point : (rc_number_style){decimal, false};
    for (const char *const *none = field->none; none && *none; none++)
        if (rc_text_is(text, *none) || (**none && rc_text_is(bare, *none)) ||
            numbers_equal(bare, style, rc_text_of(*none)))
            return true;
    return false;
}

bool rc_key_store(rc_arena *arena, const rowcast_type *type, rowcast_key key, void *value)
{
    switch (type->kind) {
    case ROWCAST_OPTIONAL:
        if (type->value_offset)
            *(bool *)value = true;
        return rc_key_store(arena, type->element, key, (char *)value + type->value_offset);
    case ROWCAST_REF: {
        const rowcast_field *field = rc_ref_field(type);
        void *stand_in = rc_arena_take(arena, field->type->size, field->type->alignment);
        if (!stand_in || !rc_key_store(arena, field->type, key, stand_in))
            return false;
        rc_pointer_store(value, rc_field_at(stand_in, 0 - field->offset));
        break;
    }
    case ROWCAST_STRING:
    case ROWCAST_JSON: rc_pointer_store(value, key.text); break;
    case ROWCAST_F32: *(float *)value = (float)key.real; break;
    case ROWCAST_F64: *(double *)value = key.real; break;
    default: rc_integer_store(type->size, value, key.integer); break;
    }
    return true;
}
