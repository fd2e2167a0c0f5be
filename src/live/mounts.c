/* Keeping and applying the edits to the list of packages. */
#include "live/mounts.h"

#include "base/checksum.h"
#include "base/path.h"
#include "base/platform.h"

/** Chains on, from the last, the names that no ".." undoes. Leaves the root, or else nothing. */
static uint64_t take_steps(uint64_t checksum, rc_text *path, size_t *ups)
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
            checksum = rc_checksum(step.data, step.length, checksum);
    }
    return checksum;
}

/**
 * Stands for the folder that a path names. One that is not there, as it need not be for an unmount,
 * goes by its spelling from the working folder.
 */
static uint64_t identity_of(const rc_mounts *mounts, const char *package)
{
    char real[RC_OS_PATH_SIZE];
    rc_text path = rc_text_of(mounts->is_native && rc_os_real_path(package, real) ? real : package);
    size_t ups = 0;
    uint64_t identity = take_steps(0, &path, &ups);
    if (!path.length && mounts->is_native && rc_os_real_path(".", real)) {
        path = rc_text_of(real);
        identity = take_steps(identity, &path, &ups);
    }
    /* A root's first byte is its slash or its drive. */
    return path.length ? rc_checksum(path.data, 1, ~identity) : identity + ups;
}

bool rc_mounts_reserve(rc_mounts *mounts, const rc_mounting *mounting)
{
    mounts->edits.failed = false;
    return rc_buffer_reserve(&mounts->edits, strlen(mounting->package) + 3);
}

void rc_mounts_keep(rc_mounts *mounts, const rc_mounting *mounting)
{
    rc_buffer *edits = &mounts->edits;
    uint64_t identity = identity_of(mounts, mounting->package);
    size_t kept = 0;
    for (size_t at = 0, size; at < edits->size; at += size) {
        size = strlen(edits->data + at) + 1;
        if (identity_of(mounts, edits->data + at + 1) != identity) {
            memmove(edits->data + kept, edits->data + at, size);
            kept += size;
        }
    }
    edits->size = kept;
    rc_buffer_append(edits, mounting->is_on ? "+" : "-", 1);
    rc_buffer_append(edits, mounting->package, strlen(mounting->package) + 1);
}

typedef struct package_list {
    const rc_mounts *mounts;
    const char **paths;
    uint64_t *identities;
    size_t count;
} package_list;

static void append(package_list *list, const char *package, uint64_t identity)
{
    list->paths[list->count] = package;
    list->identities[list->count++] = identity;
}

/** Returns whether the package was in the list before. */
static bool edit(package_list *list, rc_mounting mounting)
{
    uint64_t identity = identity_of(list->mounts, mounting.package);
    size_t before = list->count;
    list->count = 0;
    for (size_t i = 0; i < before; i++)
        if (list->identities[i] != identity)
            append(list, list->paths[i], list->identities[i]);
    bool was_on = list->count < before;
    if (mounting.is_on)
        append(list, mounting.package, identity);
    return was_on;
}

bool rc_mounts_apply(const rc_mounts *mounts, const rc_mounting *mounting, rc_load *load,
                     rowcast_report *report)
{
    rowcast_options *options = &load->request.options;
    const rc_buffer *edits = &mounts->edits;
    if (!edits->size && !mounting)
        return true;
    size_t room = options->package_count + 1;
    for (size_t at = 0; at < edits->size; at++)
        room += !edits->data[at];
    package_list list = {mounts, RC_NEW(&load->arena, const char *, room),
                         RC_NEW(&load->arena, uint64_t, room), 0};
    if (!list.paths || !list.identities)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    for (size_t i = 0; i < options->package_count; i++)
        append(&list, options->packages[i], identity_of(mounts, options->packages[i]));
    for (size_t at = 0; at < edits->size; at += strlen(edits->data + at) + 1)
        edit(&list, (rc_mounting){edits->data + at + 1, edits->data[at] == '+'});
    if (mounting && edit(&list, *mounting) == mounting->is_on)
        return rc_report_error(report, ROWCAST_CODE_CALL, &(rc_place){.file = mounting->package},
                               "this package is %s",
                               mounting->is_on ? "mounted already" : "not mounted");
    options->packages = list.paths;
    options->package_count = list.count;
    return true;
}
