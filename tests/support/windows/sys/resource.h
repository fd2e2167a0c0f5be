/* Lets a test that limits the size of files compile. */
#ifndef TESTS_WINDOWS_RESOURCE_H
#define TESTS_WINDOWS_RESOURCE_H

#define RLIMIT_FSIZE 0
#define SIGXFSZ SIGTERM

struct rlimit {
    long rlim_cur;
    long rlim_max;
};

#define getrlimit(...) test_needs_posix("getrlimit", __VA_ARGS__)
#define setrlimit(...) test_needs_posix("setrlimit", __VA_ARGS__)

#endif
