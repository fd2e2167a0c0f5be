/*
 * A split count. To load a pointer and then count a holder in its db would race with the db's end.
 * So a reader counts itself in `state`, in the same step that confirms the version, and the writer
 * moves that count into the db when it retires it. Readers leave by the db's own count, which a
 * surplus keeps above zero until then.
 */
#include "live/live.h"

#define SURPLUS ((size_t)1 << 30)

/** Holders are moved so many at a time, so that neither count runs out. */
#define BATCH ((uint32_t)1 << 16)

static uint32_t number_of(uint64_t state)
{
    return (uint32_t)(state >> 32);
}

static uint32_t holders_of(uint64_t state)
{
    return (uint32_t)state;
}

RC_COLD RC_NEVER_INLINE static void move_batch(rc_current *current, uint64_t state, rc_db *db)
{
    uint32_t number = number_of(state);
    atomic_fetch_add(&db->holders, BATCH);
    while (number_of(state) == number && holders_of(state) >= BATCH)
        if (atomic_compare_exchange_weak(&current->state, &state, state - BATCH))
            return;
    atomic_fetch_sub(&db->holders, BATCH);
}

rc_db *rc_current_acquire(rc_current *current)
{
    uint64_t state = atomic_load(&current->state);
    rc_db *db;
    do
        db = atomic_load(&current->slots[number_of(state) & 1]);
    while (!atomic_compare_exchange_weak(&current->state, &state, state + 1));
    if (RC_UNLIKELY(holders_of(state) >= BATCH))
        move_batch(current, state + 1, db);
    return db;
}

rc_db *rc_current_peek(rc_current *current)
{
    return atomic_load(&current->slots[number_of(atomic_load(&current->state)) & 1]);
}

rc_db *rc_current_exchange(rc_current *current, rc_db *db)
{
    rc_db *old = rc_current_peek(current);
    uint32_t number = number_of(atomic_load(&current->state)) + 1;
    if (db)
        atomic_fetch_add(&db->holders, SURPLUS);
    atomic_store(&current->slots[number & 1], db);
    uint64_t state = atomic_exchange(&current->state, (uint64_t)number << 32);
    if (old)
        atomic_fetch_sub(&old->holders, SURPLUS - holders_of(state));
    return old;
}
