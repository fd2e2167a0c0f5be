/* The packages that were mounted and unmounted, as edits to the list that a load starts with. */
#include "base/checksum.h"
#include "base/path.h"
#include "base/platform.h"
#include "live/builder.h"

typedef struct rc_mount {
    struct rc_mount *older;
    uint64_t identity; /**< As the last attempt found it. */
    bool is_on;
    bool is_on_trial;
    char package[];
} rc_mount;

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
static uint64_t identity_of(bool is_native, const char *package)
{
    char real[RC_OS_PATH_SIZE];
    rc_text path = rc_text_of(is_native && rc_os_real_path(package, real) ? real : package);
    size_t ups = 0;
    uint64_t identity = take_steps(0, &path, &ups);
    if (!path.length && is_native && rc_os_real_path(".", real)) {
        path = rc_text_of(real);
        identity = take_steps(identity, &path, &ups);
    }
    /* A root's first byte is its slash or its drive. */
    return path.length ? rc_checksum(path.data, 1, ~identity) : identity + ups;
}

/** The newest edit of a package, from `edit` on; or NULL. */
static const rc_mount *edit_of(const rc_mount *edit, uint64_t identity)
{
    while (edit && edit->identity != identity)
        edit = edit->older;
    return edit;
}

bool rc_mounts_try(rc_builder *builder, const char *package, bool is_on)
{
    rc_mount *edit = rc_allocate(builder->request.heap, sizeof *edit + strlen(package) + 1);
    if (!edit)
        return false;
    *edit = (rc_mount){builder->mounts, .is_on = is_on, .is_on_trial = true};
    memcpy(edit->package, package, strlen(package) + 1);
    builder->mounts = edit;
    return true;
}

void rc_mounts_settle(rc_builder *builder, bool keeps)
{
    rc_mount *newest = builder->mounts;
    newest->is_on_trial = false;
    /* To keep it is to drop the edit that it undoes. */
    rc_mount **link = keeps ? &newest->older : &builder->mounts;
    while (*link && (*link)->identity != newest->identity)
        link = &(*link)->older;
    rc_mount *dropped = *link;
    if (dropped)
        *link = dropped->older;
    rc_release(builder->request.heap, dropped);
}

bool rc_mounts_apply(const rc_builder *builder, rc_load *load, rowcast_report *report)
{
    rowcast_options *options = &load->request.options;
    rc_mount *newest = builder->mounts;
    if (!newest)
        return true;
    bool is_native = rc_files_are_native(load->reading.files);
    size_t room = options->package_count;
    for (rc_mount *edit = newest; edit; edit = edit->older, room++)
        edit->identity = identity_of(is_native, edit->package);
    const char **packages = RC_NEW(&load->arena, const char *, room);
    if (!packages)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);

    /* The list is filled from its end. */
    size_t first = room;
    for (const rc_mount *edit = newest; edit; edit = edit->older)
        if (edit->is_on && edit_of(newest, edit->identity) == edit)
            packages[--first] = edit->package;
    bool is_listed = false;
    for (size_t i = options->package_count; i-- > 0;) {
        const rc_mount *edit = edit_of(newest, identity_of(is_native, options->packages[i]));
        is_listed |= edit == newest;
        if (!edit)
            packages[--first] = options->packages[i];
    }
    options->packages = packages + first;
    options->package_count = room - first;

    const rc_mount *before = edit_of(newest->older, newest->identity);
    if (newest->is_on_trial && newest->is_on == (before ? before->is_on : is_listed))
        return rc_report_error(report, ROWCAST_CODE_CALL, &(rc_place){.file = newest->package},
                               "this package is %s",
                               newest->is_on ? "mounted already" : "not mounted");
    return true;
}
