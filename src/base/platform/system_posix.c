/* Pages, the clock, shared libraries and error texts on Linux and macOS. */
#include "base/platform.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <time.h>

/** Maps a huge page more than is needed, and cuts both ends to reach a boundary. */
static char *map_aligned(size_t size)
{
    char *wide =
        mmap(NULL, size + RC_OS_PAGES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    size_t gap = (0 - (uintptr_t)wide) & (RC_OS_PAGES - 1);
    if (gap)
        munmap(wide, gap);
    munmap(wide + gap + size, RC_OS_PAGES - gap);
#ifdef MADV_HUGEPAGE
    madvise(wide + gap, size, MADV_HUGEPAGE);
#endif
    return wide + gap;
}

static bool move_pages_to(void *pages, size_t old_size, void *place, size_t size)
{
#ifdef __linux__
    return mremap(pages, old_size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) != MAP_FAILED;
#else
    memcpy(place, pages, RC_MIN(old_size, size));
    munmap(pages, old_size);
    return true;
#endif
}

void *rc_os_pages(void *pages, size_t old_size, size_t size)
{
    if (size > SIZE_MAX - 2 * RC_OS_PAGES)
        return NULL;
    old_size = pages ? rc_os_whole_pages(old_size) : 0;
    size = rc_os_whole_pages(size);
    if (size <= old_size) {
        if (size < old_size)
            munmap((char *)pages + size, old_size - size);
        return size ? pages : NULL;
    }
    char *place = map_aligned(size);
    if (place && pages && !move_pages_to(pages, old_size, place, size)) {
        munmap(place, size);
        return NULL;
    }
    return place;
}

uint64_t rc_os_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void *rc_os_library(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

rc_os_function *rc_os_library_function(void *library, const char *name)
{
    void *address = dlsym(library, name);
    rc_os_function *function = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

int rc_os_error_of(int native)
{
    return native;
}

rc_phrase rc_os_error_text(int error)
{
    rc_phrase phrase = {""};
#ifdef __GLIBC__
    char room[sizeof phrase.text];
    (void)snprintf(phrase.text, sizeof phrase.text, "%s", strerror_r(error, room, sizeof room));
#else
    (void)strerror_r(error, phrase.text, sizeof phrase.text);
#endif
    return phrase;
}
