/* Scratch folders and files. */
#include "support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/support.h"
#ifdef _WIN32
#include "base/platform/windows.h"
#endif

static char root[PATH_MAX];

bool test_scratch_create(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/rowcast-test-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(root) != NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void test_scratch_remove(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_folder(void)
{
    char *folder = test_keep(strdup(test_format("%s/XXXXXX", root)));
    ck_assert_ptr_nonnull(mkdtemp(folder));
    return folder;
}

const char *test_write_bytes(const char *folder, const char *name, const void *bytes, size_t size)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *parent = test_format("%s/%.*s", folder, (int)(slash - name), name);
        ck_assert_msg(mkdir(parent, 0777) == 0 || errno == EEXIST, "cannot make %s", parent);
    }
    const char *path = test_format("%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *test_write(const char *folder, const char *name, const char *text)
{
    return test_write_bytes(folder, name, text, strlen(text));
}

void test_overwrite_keeping_time(const char *path, long offset, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "r+b");
    ck_assert_msg(file, "cannot write %s", path);
#ifdef _WIN32
    HANDLE handle = (HANDLE)_get_osfhandle(fileno(file));
    FILETIME time;
    ck_assert(GetFileTime(handle, NULL, NULL, &time));
#else
    struct stat about;
    ck_assert_int_eq(fstat(fileno(file), &about), 0);
#endif
    ck_assert(fseek(file, offset, SEEK_SET) == 0 && fwrite(bytes, size, 1, file) && !fflush(file));
#ifdef _WIN32
    ck_assert(SetFileTime(handle, NULL, NULL, &time));
#else
    ck_assert_int_eq(futimens(fileno(file), (struct timespec[]){about.st_atim, about.st_mtim}), 0);
#endif
    ck_assert_int_eq(fclose(file), 0);
}

const char *test_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    struct stat status;
    ck_assert_int_eq(fstat(fileno(file), &status), 0);
    size_t length = (size_t)status.st_size;
    char *bytes = test_keep(calloc(length + 1, 1));
    ck_assert_uint_eq(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}
