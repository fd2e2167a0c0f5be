/* Building descriptors at run time from a compiled schema, whose format docs/schema.md gives. */
#ifndef RC_SCHEMA_COMPILED_H
#define RC_SCHEMA_COMPILED_H

#include <rowcast/reflect.h>

#include "base/report.h"

/**
 * Builds the descriptors that generated code would hold, with the C compiler's layout, for
 * rowcast_schema_free.
 *
 * `json` need not be trusted, nor outlive the call. A fault is reported at `place`, which may be
 * NULL, and leaves `*schema` NULL with ROWCAST_ERROR_SCHEMA or ROWCAST_ERROR_MEMORY.
 */
rowcast_status rc_schema_load(rc_heap *heap, rc_text json, const rc_place *place,
                              rowcast_schema **schema, rowcast_report *report);

/** What sets one platform's struct layout apart from another's. */
typedef struct rc_data_model {
    uint8_t pointer_size;
    uint8_t wide_alignment; /**< Of 8-byte numbers in a struct. */
} rc_data_model;

#define RC_NATIVE_MODEL ((rc_data_model){sizeof(void *), _Alignof(int64_t)})

/** rc_schema_load for another platform. Scalar types keep this machine's size and alignment. */
rowcast_status rc_schema_load_for(rc_data_model model, rc_heap *heap, rc_text json,
                                  const rc_place *place, rowcast_schema **schema,
                                  rowcast_report *report);

#endif
