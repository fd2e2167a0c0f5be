/* The command's calls to Windows. */
#include "base/platform/windows.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "cli/system.h"

int main(int count, char **arguments);
int wmain(int count, wchar_t **wide);

/** The program starts here, and hands main its arguments as UTF-8. They last until it ends. */
int wmain(int count, wchar_t **wide)
{
    char **arguments = calloc((size_t)count + 1, sizeof *arguments);
    for (int i = 0; arguments && i < count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        arguments[i] = malloc((size_t)size);
        if (!arguments[i])
            return EXIT_FAILURE;
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, arguments[i], size, NULL, NULL);
    }
    return arguments ? main(count, arguments) : EXIT_FAILURE;
}

/* These are global for the sake of the handlers. */
static const char *volatile unfinished;
static UINT usual_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(usual_code_page);
}

static BOOL WINAPI on_interrupt(DWORD kind)
{
    (void)kind;
    const char *path = unfinished;
    rc_wide_path wide;
    if (path && rc_windows_widen(path, &wide))
        DeleteFileW(wide.text);
    restore_console();
    return FALSE;
}

void rc_system_start(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    usual_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_console);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

void rc_system_remove_on_interrupt(const char *path)
{
    unfinished = path;
}

static bool narrow(const rc_wide_path *path, DWORD length, char *into)
{
    return length && length < RC_OS_PATH_SIZE && rc_windows_narrow(path->text, into);
}

const char *rc_system_scratch_folder(rc_arena *arena)
{
    rc_wide_path path;
    char text[RC_OS_PATH_SIZE];
    bool is_known = narrow(&path, GetTempPathW(RC_OS_PATH_SIZE, path.text), text);
    return is_known ? rc_arena_text(arena, text, strlen(text)) : NULL;
}

/** Only a console that takes escape sequences counts. */
bool rc_system_is_terminal(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool rc_system_program(const char *argument_zero, char *into)
{
    (void)argument_zero;
    rc_wide_path path;
    return narrow(&path, GetModuleFileNameW(NULL, path.text, RC_OS_PATH_SIZE), into);
}

/* Other programs --------------------------------------------------------------------------- */

/** Backslashes are doubled only before a quote, as the other program's C library expects. */
static void append_quoted(rc_buffer *line, const char *argument)
{
    rc_buffer_puts(line, line->size ? " \"" : "\"");
    for (const char *at = argument; *at; at++) {
        char next = at[strspn(at, "\\")];
        if (*at == '"' || (*at == '\\' && (next == '"' || !next)))
            rc_buffer_puts(line, "\\");
        rc_buffer_append(line, at, 1);
    }
    rc_buffer_puts(line, "\"");
}

/** For `free`. NULL on failure. */
static wchar_t *command_line(const char *const *arguments)
{
    rc_buffer line = {0};
    while (*arguments)
        append_quoted(&line, *arguments++);
    const char *text = rc_buffer_text(&line);
    wchar_t *wide = line.failed ? NULL : calloc(line.size + 1, sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)line.size + 1);
    rc_buffer_free(&line);
    return wide;
}

/** Searches PATH alone. Windows would try the working folder first, which holds the data. */
static bool find_program(const char *name, rc_wide_path *into)
{
    rc_wide_path wide;
    return (MultiByteToWideChar(CP_UTF8, 0, name, -1, wide.text, RC_OS_PATH_SIZE) &&
            SearchPathW(_wgetenv(L"PATH"), wide.text, L".exe", RC_OS_PATH_SIZE, into->text,
                        NULL)) ||
           rc_windows_fail();
}

/** Starts a program that writes to `output`. NULL on failure. */
static HANDLE spawn(const char *const *arguments, HANDLE output, bool with_errors)
{
    rc_wide_path program;
    wchar_t *line = find_program(arguments[0], &program) ? command_line(arguments) : NULL;
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = output,
                          .hStdError = with_errors ? output : GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    bool started = line && (CreateProcessW(program.text, line, NULL, NULL, TRUE, 0, NULL, NULL,
                                           &start, &child) ||
                            rc_windows_fail());
    free(line);
    if (!started)
        return NULL;
    CloseHandle(child.hThread);
    return child.hProcess;
}

int rc_system_run(const char *const *arguments, rc_buffer *output, bool with_errors)
{
    HANDLE ours;
    HANDLE theirs;
    if (!CreatePipe(&ours, &theirs, NULL, 0)) {
        rc_windows_fail();
        return -1;
    }
    HANDLE child = spawn(arguments, theirs, with_errors);
    CloseHandle(theirs);
    char block[16384];
    for (DWORD count; child && ReadFile(ours, block, sizeof block, &count, NULL);)
        rc_buffer_append(output, block, count);
    CloseHandle(ours);
    if (!child)
        return -1;
    WaitForSingleObject(child, INFINITE);
    DWORD status = 0;
    bool is_known = GetExitCodeProcess(child, &status) || rc_windows_fail();
    CloseHandle(child);
    return is_known ? (int)RC_MIN(status, 255) : -1;
}
