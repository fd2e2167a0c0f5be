/* Lets a test that compares with fnmatch compile. */
#define fnmatch(...) test_needs_posix("fnmatch", __VA_ARGS__)
