/* The command's calls to a POSIX system. */
#include "cli/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/platform.h"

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

bool rc_system_program(const char *argument_zero, char *into)
{
    if (rc_os_real_path("/proc/self/exe", into))
        return true;
    if (strchr(argument_zero, '/'))
        return rc_os_real_path(argument_zero, into);
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        char path[RC_OS_PATH_SIZE];
        int length = (int)strcspn(at, ":");
        (void)snprintf(path, sizeof path, "%.*s/%s", length, at, argument_zero);
        if (access(path, X_OK) == 0)
            return rc_os_real_path(path, into);
        at += length;
    }
    return false;
}

/** Starts a program that writes to the descriptor `output`. Returns an error number. */
static int spawn(pid_t *child, const char *const *arguments, int output, bool with_errors)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error && with_errors)
        error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!error)
        error = posix_spawnp(child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int rc_system_run(const char *const *arguments, rc_buffer *output, bool with_errors)
{
    int ends[2];
    if (pipe(ends) != 0)
        return -1;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    pid_t child = 0;
    int error = spawn(&child, arguments, ends[1], with_errors);
    close(ends[1]);
    /* Nothing is interrupted here, as every signal that is caught ends the program. */
    char block[16384];
    for (ssize_t count; (count = read(ends[0], block, sizeof block)) > 0;)
        rc_buffer_append(output, block, (size_t)count);
    close(ends[0]);
    errno = error;
    int status = 0;
    if (error || waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
