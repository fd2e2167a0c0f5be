/* Text that lasts until the test ends. */
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#include "support/support.h"

typedef struct kept_block {
    struct kept_block *next;
    void *block;
} kept_block;

static kept_block *kept;
static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((destructor)) static void free_kept(void)
{
    while (kept) {
        kept_block *next = kept->next;
        free(kept->block);
        free(kept);
        kept = next;
    }
}

void *test_keep(void *block)
{
    kept_block *entry = malloc(sizeof *entry);
    if (!entry || !block)
        ck_abort_msg("out of memory");
    pthread_mutex_lock(&kept_lock);
    *entry = (kept_block){kept, block};
    kept = entry;
    pthread_mutex_unlock(&kept_lock);
    return block;
}

const char *test_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return test_keep(size < 0 ? NULL : text);
}
