/* Keeping and applying the edits to the list of packages. */
#include "live/mounts.h"

/** Takes the last name that no ".." undoes, or at the root none. `*ups` counts those unspent. */
static rc_text last_step(rc_text *path, size_t *ups)
{
    while (path->length > rc_path_root(*path).length) {
        rc_text step = rc_path_name(*path);
        *path = rc_path_folder(*path);
        bool is_name = step.length && !rc_text_is(step, ".");
        if (rc_text_is(step, ".."))
            ++*ups;
        else if (is_name && *ups)
            --*ups;
        else if (is_name)
            return step;
    }
    return rc_text_of("");
}

/**
 * By their spelling, since a package's folder may be gone when it is unmounted. A manifest in
 * `etc` spells `dlc` as `etc/../dlc`.
 */
static bool same_path(const char *first, const char *second)
{
    rc_text a = rc_text_of(first);
    rc_text b = rc_text_of(second);
    for (size_t a_ups = 0, b_ups = 0;;) {
        rc_text step = last_step(&a, &a_ups);
        if (!rc_text_equal(step, last_step(&b, &b_ups)))
            return false;
        if (!step.length)
            return a_ups == b_ups && !a.length == !b.length;
    }
}

bool rc_mounts_reserve(rc_buffer *mounts, const rc_mounting *mounting)
{
    mounts->failed = false;
    return rc_buffer_reserve(mounts, strlen(mounting->package) + 3);
}

void rc_mounts_keep(rc_buffer *mounts, const rc_mounting *mounting)
{
    size_t kept = 0;
    for (size_t at = 0, size; at < mounts->size; at += size) {
        size = strlen(mounts->data + at) + 1;
        if (!same_path(mounts->data + at + 1, mounting->package)) {
            memmove(mounts->data + kept, mounts->data + at, size);
            kept += size;
        }
    }
    mounts->size = kept;
    rc_buffer_append(mounts, mounting->is_on ? "+" : "-", 1);
    rc_buffer_append(mounts, mounting->package, strlen(mounting->package) + 1);
}

/** Returns whether the package was in the list before. */
static bool edit(const char **packages, size_t *count, rc_mounting mounting)
{
    size_t before = *count;
    *count = 0;
    for (size_t i = 0; i < before; i++)
        if (!same_path(packages[i], mounting.package))
            packages[(*count)++] = packages[i];
    bool was_on = *count < before;
    if (mounting.is_on)
        packages[(*count)++] = mounting.package;
    return was_on;
}

bool rc_mounts_apply(const rc_buffer *mounts, const rc_mounting *mounting, rowcast_options *options,
                     rc_arena *arena, rowcast_report *report)
{
    size_t room = options->package_count + 1;
    for (size_t at = 0; at < mounts->size; at++)
        room += !mounts->data[at];
    const char **packages = RC_NEW(arena, const char *, room);
    if (!packages)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    for (size_t i = 0; i < options->package_count; i++)
        packages[i] = options->packages[i];
    options->packages = packages;
    for (size_t at = 0; at < mounts->size; at += strlen(mounts->data + at) + 1)
        edit(packages, &options->package_count,
             (rc_mounting){mounts->data + at + 1, mounts->data[at] == '+'});
    if (!mounting || edit(packages, &options->package_count, *mounting) != mounting->is_on)
        return true;
    return rc_report_error(report, ROWCAST_CODE_CALL, &(rc_place){.file = mounting->package},
                           "this package is %s",
                           mounting->is_on ? "mounted already" : "not mounted");
}
