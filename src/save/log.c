/* Coalescing a log, so that its size follows what differs and not how often it changed. */
#include "save/log.h"

#include "base/dict.h"

/** What is known of the entries after the one at hand. Values point into the list of entries. */
typedef struct future {
    rc_arena arena;
    rc_dict written;
    rc_dict erased;
    size_t longest_erased;
} future;

static bool is_below_erased(const future *later, rc_text path)
{
    for (size_t length = 1; length < path.length && length <= later->longest_erased; length++)
        if (path.data[length] == '/' && rc_dict_get(&later->erased, (rc_text){path.data, length}))
            return true;
    return false;
}

/** Sets `*listed` to NULL if the future makes its entry pointless, or else adds it to that. */
static bool judge(future *later, rc_log_entry **listed)
{
    rc_text path = rc_entry_path(*listed);
    uint32_t kind = (*listed)->kind;
    rc_log_entry **erasure = rc_dict_get(&later->erased, path);
    if (erasure && *erasure) {
        /* What came and went never has to reach the file. */
        if (kind == RC_ENTRY_FRESH)
            *erasure = NULL;
        *listed = NULL;
    } else if (is_below_erased(later, path)) {
        *listed = NULL;
    } else if (kind != RC_ENTRY_FRESH) {
        bool erases = kind == RC_ENTRY_ERASE;
        rc_dict_entry *known =
            rc_dict_put(erases ? &later->erased : &later->written, &later->arena, path);
        if (!known)
            return false;
        if (erases)
            later->longest_erased = RC_MAX(later->longest_erased, path.length);
        if (known->value && !erases)
            *listed = NULL;
        else
            known->value = (void *)listed;
    }
    return true;
}

void rc_log_compact(rc_buffer *log)
{
    rc_log_span all = rc_log_entries(log);
    size_t count = 0;
    for (const rc_log_entry *entry = all.first; entry != all.end; entry = rc_entry_next(entry))
        count++;
    if (count < 2)
        return;
    future later = {.arena = {.heap = log->heap}};
    rc_log_entry **list = RC_NEW(&later.arena, rc_log_entry *, count);
    if (!list)
        return;
    for (size_t i = 0; i < count; i++)
        list[i] = i ? rc_entry_next(list[i - 1]) : all.first;
    for (size_t i = count; i && judge(&later, &list[i - 1]);)
        i--;
    log->size = 0;
    for (size_t i = 0; i < count; i++) {
        if (list[i]) {
            size_t size = (size_t)((char *)rc_entry_next(list[i]) - (char *)list[i]);
            memmove(log->data + log->size, list[i], size);
            log->size += size;
        }
    }
    rc_arena_free(&later.arena);
}
