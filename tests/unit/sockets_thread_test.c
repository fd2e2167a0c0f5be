/* The guard around another library's blocking sockets. Windows has none to test. */
#include "base/platform/sockets.h"
#include "support/support.h"

#ifndef _WIN32
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

START_TEST(a_write_to_a_broken_socket_raises_no_signal_then_or_later)
{
#if !defined(_WIN32) && !defined(__APPLE__)
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    ck_assert_int_eq(sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_DFL}, NULL), 0);
    close(ends[1]);
    rc_os_guard *guard = rc_os_guard_begin(NULL, NULL);
    ck_assert_int_eq(write(ends[0], "x", 1), -1);
    rc_os_guard_end(guard);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGPIPE));
    close(ends[0]);
#endif
}
END_TEST

START_TEST(a_wait_times_out_and_a_cancel_ends_a_blocking_read)
{
#ifndef _WIN32
    int ends[2];
    char byte;
    atomic_bool cancelled = false;
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    rc_os_guard *guard = rc_os_guard_begin(NULL, &cancelled);
    ck_assert_int_eq(rc_os_guarded_wait(ends[0], false, 0), 1);
    ck_assert_int_eq(rc_os_guarded_wait(ends[0], true, 20), 0);
    cancelled = true;
    ck_assert_int_eq(read(ends[0], &byte, 1), 0);
    rc_os_guard_end(guard);
    close(ends[0]);
    close(ends[1]);
#endif
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("sockets", a_write_to_a_broken_socket_raises_no_signal_then_or_later,
                      a_wait_times_out_and_a_cancel_ends_a_blocking_read);
}
