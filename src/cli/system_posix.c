/* The command's calls to a POSIX system. */
#include "cli/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only GNU declares it. */

/* It is global for the signal handler's sake. */
static const char *volatile unfinished;

static void on_interrupt(int number)
{
    if (unfinished)
        unlink(unfinished);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void rc_system_start(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < RC_COUNT(interrupts); i++)
        if (signal(interrupts[i], on_interrupt) == SIG_IGN)
            (void)signal(interrupts[i], SIG_IGN);
}

void rc_system_remove_on_interrupt(const char *path)
{
    unfinished = path;
}

const char *rc_system_scratch_folder(rc_arena *arena)
{
    (void)arena;
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool rc_system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}

bool rc_system_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static const char *real_path(rc_arena *arena, const char *path)
{
    char *real = path ? realpath(path, NULL) : NULL;
    const char *copy = real ? rc_arena_text(arena, real, strlen(real)) : NULL;
    free(real);
    return copy;
}

const char *rc_system_program(rc_arena *arena, const char *argument_zero)
{
    if (rc_system_exists("/proc/self/exe"))
        return real_path(arena, "/proc/self/exe");
    if (strchr(argument_zero, '/'))
        return real_path(arena, argument_zero);
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        const char *path = rc_arena_printf(arena, "%.*s/%s", length, at, argument_zero);
        if (path && access(path, X_OK) == 0)
            return real_path(arena, path);
        at += length;
    }
    return NULL;
}

/* Other programs --------------------------------------------------------------------------- */

/** Reads both pipes to their ends, and closes them. */
static void drain(struct pollfd pipes[2], rc_buffer *const into[2])
{
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        bool broken = poll(pipes, 2, -1) < 0;
        if (broken && errno == EINTR)
            continue;
        for (int i = 0; i < 2; i++) {
            if (pipes[i].fd < 0 || !into[i] || !(broken || pipes[i].revents))
                continue;
            char block[16384];
            ssize_t count = broken ? 0 : read(pipes[i].fd, block, sizeof block);
            if (count > 0) {
                rc_buffer_append(into[i], block, (size_t)count);
            } else if (count == 0 || errno != EINTR) {
                close(pipes[i].fd);
                pipes[i].fd = -1;
            }
        }
    }
}

/** Arranges for the child's descriptor `target` to write to a new pipe. Returns an error number. */
static int redirect(posix_spawn_file_actions_t *actions, int target, int ends[2])
{
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return posix_spawn_file_actions_adddup2(actions, ends[1], target);
}

static int wait_for(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int rc_system_run(const char *const *arguments, rc_buffer *output, rc_buffer *errors)
{
    rc_buffer *const into[2] = {output, errors};
    int ends[2][2] = {{-1, -1}, {-1, -1}};
    posix_spawn_file_actions_t actions;
    errno = posix_spawn_file_actions_init(&actions);
    if (errno)
        return -1;
    int error = 0;
    for (int i = 0; i < 2 && !error; i++)
        if (into[i])
            error = redirect(&actions, STDOUT_FILENO + i, ends[i]);
    pid_t child = 0;
    if (!error)
        error = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);

    struct pollfd pipes[2];
    for (int i = 0; i < 2; i++) {
        if (ends[i][1] >= 0)
            close(ends[i][1]);
        pipes[i] = (struct pollfd){.fd = ends[i][0], .events = POLLIN};
    }
    drain(pipes, into);
    errno = error;
    return error ? -1 : wait_for(child);
}
