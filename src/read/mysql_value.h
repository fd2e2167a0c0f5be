/* A server's values as cells, each by its column's type. */
#ifndef RC_READ_MYSQL_VALUE_H
#define RC_READ_MYSQL_VALUE_H

#include <mysql.h>

#include "base/number.h"
#include "read/sql_session.h"

typedef enum rc_mysql_kind {
    RC_MYSQL_TEXT, /**< Dates, ENUM, SET and JSON too. */
    RC_MYSQL_INTEGER,
    RC_MYSQL_DOUBLE,
    RC_MYSQL_FLOAT,
    RC_MYSQL_DECIMAL,
    RC_MYSQL_BITS,
    RC_MYSQL_COMPUTED_BITS /**< Some servers send these as bytes, and some as digits. */
} rc_mysql_kind;

rc_mysql_kind rc_mysql_kind_of(const MYSQL_FIELD *field);

/** Begins a result, and hands on its columns' names. */
bool rc_mysql_begin(rc_sql_session *session, const MYSQL_FIELD *fields, size_t count);

/** rc_mysql_cell for a number of any form. */
rc_cell rc_mysql_number(rc_mysql_kind kind, rc_text text);

/** The cell for a value as the text protocol spells it. `data` is NULL for NULL. */
RC_ALWAYS_INLINE rc_cell rc_mysql_cell(rc_sql_session *session, rc_mysql_kind kind,
                                       const char *data, size_t length)
{
    if (!data)
        return (rc_cell){.form = RC_FORM_NULL};
    if (kind == RC_MYSQL_TEXT)
        return rc_sql_text(session, data, length);
    int64_t integer = 0;
    if (kind == RC_MYSQL_INTEGER && rc_scan_integer(data, data + length, &integer) == data + length)
        return (rc_cell){.integer = integer, .form = RC_FORM_SIGNED};
    return rc_mysql_number(kind, (rc_text){data, length});
}

#endif
