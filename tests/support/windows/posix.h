/* What the unit tests use of POSIX and MinGW lacks. See left_out.txt for what only compiles. */
#ifndef TESTS_WINDOWS_POSIX_H
#define TESTS_WINDOWS_POSIX_H

#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *mkdtemp(char *pattern);
int setenv(const char *name, const char *value, int replaces);
#define malloc_usable_size(block) ((block) ? _msize(block) : 0)

/* MinGW's own take no UTF-8, replace no file, or stop at 2 GiB. */
FILE *test_fopen(const char *path, const char *mode);
int test_mkdir(const char *path, int mode);
int test_rename(const char *from, const char *to);
int test_truncate(const char *path, long long size);
#define fopen test_fopen
#define mkdir test_mkdir
#define rename test_rename
#define truncate test_truncate

/** Fails the test. */
int test_needs_posix(const char *name, ...);
#define fork() test_needs_posix("fork")
#define gmtime_r(...) test_needs_posix("gmtime_r", __VA_ARGS__)
#define pipe(...) test_needs_posix("pipe", __VA_ARGS__)
#define SIGKILL SIGTERM
#define mkfifo(...) test_needs_posix("mkfifo", __VA_ARGS__)
#define symlink(...) test_needs_posix("symlink", __VA_ARGS__)

#endif
