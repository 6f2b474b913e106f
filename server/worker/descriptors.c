#include "worker/descriptors.h"

#include <string.h>
#include <sys/socket.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MAX_DESCRIPTORS * sizeof(int))];
} Control;

ssize_t send_with_descriptors(int socket, const void *data, size_t size, const int *descriptors,
                              size_t count, int flags) {
    Control control = {.bytes = ""};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)data, size}, .msg_iovlen = 1};
    if (count) {
        control.header.cmsg_len = CMSG_LEN(count * sizeof(int));
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(control.bytes + CMSG_LEN(0), descriptors, count * sizeof(int));
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
    }
    return sendmsg(socket, &message, flags | MSG_NOSIGNAL);
}

ssize_t receive_with_descriptors(int socket, void *data, size_t size,
                                 int descriptors[MAX_DESCRIPTORS]) {
    Control control = {.bytes = ""};
    struct msghdr message = {.msg_iov = &(struct iovec){data, size},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t received = recvmsg(socket, &message, MSG_WAITALL);
    memset(descriptors, -1, MAX_DESCRIPTORS * sizeof(int));
    if (received > 0 && message.msg_controllen)
        memcpy(descriptors, control.bytes + CMSG_LEN(0), control.header.cmsg_len - CMSG_LEN(0));
    return received;
}
