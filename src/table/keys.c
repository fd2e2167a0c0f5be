/* Reading the keys of an index out of records. */
#include "table/keys.h"

rc_key_part rc_key_part_of(const rowcast_field *field)
{
    const rowcast_type *type = field->type;
    const rowcast_type *scalar = rc_key_type(type);
    rc_key_part part = {field->offset, type, rc_storage_kind(scalar), type == scalar};
    if (part.kind == ROWCAST_F32 || part.kind == ROWCAST_F64) {
        part.kind = ROWCAST_F64;
        part.plain = false;
    } else if (!rc_is_integer_kind(part.kind)) {
        part.kind = ROWCAST_STRING;
        part.plain |= type->kind == ROWCAST_OPTIONAL && type->element == scalar;
    }
    return part;
}

RC_ALWAYS_INLINE bool read_plain(const rc_keys *keys, size_t begin, size_t count, rowcast_kind kind,
                                 rc_integer_batch *batch)
{
    size_t stride = keys->stride;
    const char *values = keys->rows + begin * stride + keys->parts->offset;
    for (size_t i = 0; i < count; i++)
        batch->values[i] = rc_integer_load(kind, values + i * stride);
    for (uint32_t i = 0; i < RC_KEY_BATCH; i++)
        batch->numbers[i] = (uint32_t)begin + i;
    batch->count = count;
    return true;
}

bool rc_keys_read_integers(const rc_keys *keys, size_t *next, rc_integer_batch *batch)
{
    size_t begin = *next;
    size_t count = RC_MIN(keys->count - begin, RC_KEY_BATCH);
    *next += count;
    if (count && keys->parts->plain) {
        switch (keys->parts->kind) {
        case ROWCAST_I8: return read_plain(keys, begin, count, ROWCAST_I8, batch);
        case ROWCAST_I16: return read_plain(keys, begin, count, ROWCAST_I16, batch);
        case ROWCAST_I32: return read_plain(keys, begin, count, ROWCAST_I32, batch);
        case ROWCAST_U8: return read_plain(keys, begin, count, ROWCAST_U8, batch);
        case ROWCAST_U16: return read_plain(keys, begin, count, ROWCAST_U16, batch);
        case ROWCAST_U32: return read_plain(keys, begin, count, ROWCAST_U32, batch);
        default: return read_plain(keys, begin, count, ROWCAST_I64, batch);
        }
    }
    size_t present = 0;
    for (size_t number = begin; number < begin + count; number++) {
        rowcast_key key;
        if (rc_key_part_load(keys->parts, rc_keys_record(keys, number), &key)) {
            batch->values[present] = key.integer;
            batch->numbers[present++] = (uint32_t)number;
        }
    }
    batch->count = present;
    return count > 0;
}
