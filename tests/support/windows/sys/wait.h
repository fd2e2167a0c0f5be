/* Lets a test that forks compile. */
#define waitpid(...) test_needs_posix("waitpid", __VA_ARGS__)
