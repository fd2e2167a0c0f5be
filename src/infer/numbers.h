/* Judging a column as numbers, for scalar.c. */
#ifndef RC_INFER_NUMBERS_H
#define RC_INFER_NUMBERS_H

#include "infer/infer.h"
#include "record/scalar.h"

/** All the values of one field. */
typedef struct rc_sample {
    rc_typing *typing;
    rc_sketch_field *field;
    rc_text words;         /**< Of its name. */
    rowcast_kind declared; /**< What a row of types says, or ROWCAST_OPTIONAL. */
    rc_data values;
} rc_sample;

/** A number, bool or datetime; or ROWCAST_STRING, with a note if they only look like numbers. */
rowcast_kind rc_judge_numbers(const rc_sample *self);

static inline bool rc_reads_as(rowcast_kind kind, const rc_datum *value, rc_scalar_reader *reader,
                               rowcast_key *key)
{
    reader->type = &rc_scalar_types[kind];
    return rc_scalar_read(reader, &value->cell, key);
}

static inline bool rc_is_serial(const rc_datum *value)
{
    return value->cell.form == RC_FORM_SERIAL_1900 || value->cell.form == RC_FORM_SERIAL_1904;
}

static inline bool rc_has_byte(rc_text text, char byte)
{
    return memchr(text.data, byte, text.length) != NULL;
}

#endif
