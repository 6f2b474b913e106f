#include "http/connections.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { FIRST_WINDOW_BYTES = 64 << 10, WIDEST_WINDOW_BYTES = 2 << 20 };

/* Even in a crowd, a client has this long to send its headers. */
static const double CROWDED_IDLE_SECONDS = 1;

void connections_begin(Connections *connections, const Settings *settings) {
    *connections = (Connections){.settings = settings};
    pthread_mutex_init(&connections->lock, NULL);
    TAILQ_INIT(&connections->all);
}

static void insert(Connections *connections, Connection *connection, Stage stage) {
    connection->stage = stage;
    connection->last_heard = connection->since = clock_seconds();
    TAILQ_INSERT_TAIL(&connections->all, connection, link);
    connections->counts[stage]++;
}

static void take_out(Connections *connections, Connection *connection) {
    TAILQ_REMOVE(&connections->all, connection, link);
    connections->counts[connection->stage]--;
}

Connection *connection_open(Connections *connections, int socket) {
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection)
        return NULL;
    connection->socket = socket;
    pthread_mutex_lock(&connections->lock);
    insert(connections, connection, STAGE_NEW);
    pthread_mutex_unlock(&connections->lock);
    return connection;
}

void connection_close(Connections *connections, Connection *connection) {
    pthread_mutex_lock(&connections->lock);
    take_out(connections, connection);
    pthread_mutex_unlock(&connections->lock);
    free(connection);
}

void connection_enter(Connections *connections, Connection *connection, Stage stage) {
    pthread_mutex_lock(&connections->lock);
    take_out(connections, connection);
    insert(connections, connection, stage);
    pthread_mutex_unlock(&connections->lock);
}

/* Linux grows the buffer to suit a low-water mark, and leaves it so. SO_RCVBUF would be capped much
 * lower, and would end its tuning. */
void connection_expect(const Connection *connection, size_t bytes) {
    if (bytes <= FIRST_WINDOW_BYTES)
        return;
    int marks[] = {bytes < WIDEST_WINDOW_BYTES ? (int)bytes : WIDEST_WINDOW_BYTES, 1};
    for (int i = 0; i < 2; i++)
        setsockopt(connection->socket, SOL_SOCKET, SO_RCVLOWAT, &marks[i], sizeof marks[i]);
}

static ConnectionCounts count(const Connections *connections) {
    const size_t *at = connections->counts;
    size_t busy = at[STAGE_RECEIVING] + at[STAGE_WORKING] + at[STAGE_SENDING];
    return (ConnectionCounts){.open = at[STAGE_NEW] + at[STAGE_IDLE] + at[STAGE_DISCARDING] + busy,
                              .fresh = at[STAGE_NEW],
                              .idle = at[STAGE_IDLE],
                              .busy = busy};
}

ConnectionCounts connections_count(Connections *connections) {
    pthread_mutex_lock(&connections->lock);
    ConnectionCounts counts = count(connections);
    pthread_mutex_unlock(&connections->lock);
    return counts;
}

/* The kernel sends data only when the client has made room for it. */
static double seconds_since_sending(const Connection *connection) {
    struct tcp_info info = {0};
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_last_data_sent / 1e3;
}

static bool is_late(const Settings *settings, const Connection *connection, double now) {
    double age = now - connection->since;
    switch (connection->stage) {
    case STAGE_NEW:
    case STAGE_IDLE:
        return age > settings->idle_timeout;
    case STAGE_RECEIVING:
    case STAGE_DISCARDING:
        return age > settings->upload_timeout ||
               now - connection->last_heard > settings->idle_timeout;
    case STAGE_SENDING:
        return age > settings->upload_timeout ||
               (age > settings->idle_timeout &&
                seconds_since_sending(connection) > settings->idle_timeout);
    default:
        return false;
    }
}

static bool can_make_way(const Connection *connection, double now) {
    return (connection->stage <= STAGE_IDLE || connection->stage == STAGE_DISCARDING) &&
           now - connection->since > CROWDED_IDLE_SECONDS;
}

static void cut_off(Connection *connection) {
    connection->too_slow =
        connection->stage == STAGE_RECEIVING || connection->stage == STAGE_DISCARDING;
    /* Shutting only the reading side wakes the connection's thread, which can still say why. */
    shutdown(connection->socket, connection->too_slow ? SHUT_RD : SHUT_RDWR);
}

void connections_watch(Connections *connections) {
    const Settings *settings = connections->settings;
    pthread_mutex_lock(&connections->lock);
    double now = clock_seconds();
    size_t open = count(connections).open;
    for (Connection *each = TAILQ_FIRST(&connections->all); each; each = TAILQ_NEXT(each, link)) {
        if (is_late(settings, each, now) ||
            (open > settings->max_connections && can_make_way(each, now))) {
            cut_off(each);
            open--;
        }
    }
    pthread_mutex_unlock(&connections->lock);
}
