/* A plugin with rowcast inside it, which looks up an address that needs no name server. */
#include "base/platform/sockets.h"

__attribute__((visibility("default"))) void plugin_look_up(bool cancel);

void plugin_look_up(bool cancel)
{
    atomic_bool cancelled = cancel;
    rc_os_look_up("127.0.0.1", &cancelled);
}
