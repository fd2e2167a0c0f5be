/* Runs a command with its output discarded, and prints its status, CPU time and peak memory. */
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

static double milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

/* A child's peak includes the size of its parent, which is why the runner cannot measure it. */
int main(int count, char **arguments)
{
    if (count < 3)
        bench_fail("usage: usage FOLDER COMMAND...");
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (chdir(arguments[1]) == 0 && dup2(nowhere, 1) >= 0 && dup2(nowhere, 2) >= 0)
            execv(arguments[2], arguments + 2);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        bench_fail("the command could not be run");
    bench_print("status", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    bench_print("cpu_ms", milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime));
    bench_print("resident_mib", (double)usage.ru_maxrss / 1024);
    return 0;
}
