/* The MySQL driver. */
#include "read/sql_session.h"

void rc_mysql_run(rc_sql_session *session)
{
    rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                "this build of rowcast reaches no server; build it with ROWCAST_WITH_MYSQL");
}
