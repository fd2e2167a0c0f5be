/* Getting an index from the same index of an earlier version of its table. */
#ifndef RC_TABLE_INDEX_REUSE_H
#define RC_TABLE_INDEX_REUSE_H

#include "table/index_state.h"

/**
 * The blob for the job's keys, which then has no clashes: `earlier`'s own if the keys are the same,
 * or an amended copy if few differ. NULL if it must be built. `earlier` had no clashes itself.
 */
rc_blob *rc_index_reuse(const rc_map_job *job, const rc_table *earlier, size_t index);

#endif
