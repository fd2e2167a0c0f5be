/* Sorts a server's column types, and reads its numbers exactly. */
#include "base/number.h"

#if ROWCAST_WITH_MYSQL
#include "read/mysql_client.h"

rc_mysql_kind rc_mysql_kind_of(const MYSQL_FIELD *field)
{
    switch (field->type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR: return RC_MYSQL_INTEGER;
    case MYSQL_TYPE_DOUBLE: return RC_MYSQL_DOUBLE;
    case MYSQL_TYPE_FLOAT: return RC_MYSQL_FLOAT;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return RC_MYSQL_DECIMAL;
    case MYSQL_TYPE_BIT:
        return field->flags & BINARY_FLAG || !field->org_name_length ? RC_MYSQL_COMPUTED_BITS
                                                                     : RC_MYSQL_BITS;
    default: return RC_MYSQL_TEXT;
    }
}

bool rc_mysql_got_names(rc_sql_session *session, const MYSQL_FIELD *fields, size_t count)
{
    size_t named = 0;
    while (named < count && fields[named].name)
        named++;
    return rc_sql_got(session, named == count);
}

bool rc_mysql_begin(rc_sql_session *session, const MYSQL_FIELD *fields, size_t count)
{
    if (!rc_mysql_got_names(session, fields, count) || !rc_sql_begin(session, count))
        return false;
    for (size_t i = 0; i < count; i++)
        session->cells[i] = rc_sql_checked_text(rc_text_of(fields[i].name));
    return rc_sql_emit(session);
}

static rc_cell unsigned_cell(uint64_t value)
{
    return (rc_cell){.integer = (int64_t)value, .form = RC_FORM_UNSIGNED};
}

static rc_cell bits_cell(rc_text bytes)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < bytes.length; i++)
        bits = bits << 8 | (unsigned char)bytes.data[i];
    return unsigned_cell(bits);
}

rc_cell rc_mysql_number(rc_mysql_kind kind, rc_text text)
{
    if (kind == RC_MYSQL_BITS && text.length <= sizeof(uint64_t))
        return bits_cell(text);
    if (kind == RC_MYSQL_COMPUTED_BITS)
        return rc_cell_of(
            rc_text_of("a computed BIT can be read in two ways; add + 0 to it in the query"),
            RC_FORM_BROKEN);
    /* ZEROFILL */
    while (text.length > 1 && text.data[0] == '0' && rc_is_digit(text.data[1]))
        text = rc_text_after(text, 1);
    const rc_number_style style = {.decimal = '.'};
    const char *end = text.data + text.length;
    double real = 0;
    if ((kind == RC_MYSQL_DOUBLE || kind == RC_MYSQL_FLOAT) &&
        (rc_scan_real(text.data, end, false, &real) == end ||
         rc_read_real(text, style, false, &real) == RC_NUMBER_OK))
        return (rc_cell){.real = real,
                         .form = kind == RC_MYSQL_FLOAT ? RC_FORM_SINGLE : RC_FORM_REAL};
    rc_integer integer;
    if (kind == RC_MYSQL_INTEGER && rc_read_integer(text, style, &integer) == RC_NUMBER_OK)
        return integer.negative
                   ? (rc_cell){.integer = (int64_t)(0 - integer.magnitude), .form = RC_FORM_SIGNED}
                   : unsigned_cell(integer.magnitude);
    rc_cell cell = rc_sql_checked_text(text);
    if (cell.form != RC_FORM_BROKEN)
        cell.form = RC_FORM_NUMBER;
    return cell;
}
#endif
