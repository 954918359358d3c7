// An MCP server on stdio with one tool, written in C. See docs/c-abi.md.
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mcp_graft.h"

static const char SETTINGS[] = "{\"transport\":{\"kind\":\"stdio\"}}";

// A field that holds the command's name, then the command's arguments.
static const char ADD_TOOL[] =
    "\3\0\0\0add"
    "{\"tools\":[{\"name\":\"add\",\"operation\":1,\"description\":\"Add two numbers\","
    "\"policy\":{\"effect\":\"readOnly\"},\"inputModel\":{\"properties\":["
    "{\"name\":\"a\",\"required\":true,\"type\":{\"kind\":\"integer\",\"bits\":32}},"
    "{\"name\":\"b\",\"required\":true,\"type\":{\"kind\":\"integer\",\"bits\":32}}]}}]}";

static uint64_t server;
static sem_t client_gone;
static sem_t worker_ended;
static atomic_int workers;

// Makes a request that must succeed, and returns its answer's number.
static uint64_t ask(McpGraftRequest request, uint64_t handle, uint64_t number, const char *payload, size_t length) {
  McpGraftAnswer answer = mcp_graft_cross(request, 0, handle, number, (const uint8_t *)payload, length);
  if (answer.kind != MCP_GRAFT_KIND_DONE) {
    fprintf(stderr, "%.*s\n", (int)answer.length, answer.bytes);
    exit(EXIT_FAILURE);
  }
  mcp_graft_answer_free(&answer);
  return answer.number;
}

// All supported platforms are little-endian, as the messages are.
static const uint8_t *skip_field(const uint8_t *field) {
  uint32_t length;
  memcpy(&length, field, sizeof length);
  return field + sizeof length + length;
}

// A job holds its operation, the caller's name, the trace parent, and the checked arguments. Each argument is a
// 16-bit tag and, in this tool, a 64-bit integer; tag 0 ends them.
static int64_t add(const uint8_t *job) {
  int64_t sum = 0;
  for (const uint8_t *tag = skip_field(skip_field(job + 4)); tag[0] != 0; tag += 2 + sizeof sum) {
    int64_t value;
    memcpy(&value, tag + 2, sizeof value);
    sum += value;
  }
  return sum;
}

static void print_logs(void) {
  McpGraftAnswer logs = mcp_graft_cross(MCP_GRAFT_REQUEST_LOGS, 0, 0, 0, NULL, 0);
  fprintf(stderr, "%.*s\n", (int)logs.length, logs.bytes);
  mcp_graft_answer_free(&logs);
}

static void add_worker(void);

// Hands in the last job's reply and waits for more work, in one crossing, until the server has closed.
static void *work(void *unused) {
  McpGraftAnswer joined = mcp_graft_cross(MCP_GRAFT_REQUEST_NEW_WORKER, 0, server, 0, NULL, 0);
  mcp_graft_answer_free(&joined);
  uint64_t lane = joined.number, job = 0;
  char reply[24] = "";
  for (bool open = true; open;) {
    McpGraftAnswer next = mcp_graft_cross(MCP_GRAFT_REQUEST_NEXT, MCP_GRAFT_REPLY_KIND_TEXT, lane, job,
                                          (const uint8_t *)reply, strlen(reply));
    job = 0;
    if (next.flag) {
      add_worker();
    }
    switch (next.kind) {
      case MCP_GRAFT_KIND_JOB:
        job = next.number;
        snprintf(reply, sizeof reply, "%" PRId64, add(next.bytes));
        break;
      case MCP_GRAFT_KIND_LOG:
      case MCP_GRAFT_KIND_FAULT:
        print_logs();
        break;
      case MCP_GRAFT_KIND_CLOSE:
        sem_post(&client_gone);
        break;
      default:
        open = false;
    }
    mcp_graft_answer_free(&next);
  }
  ask(MCP_GRAFT_REQUEST_RELEASE, lane, 0, NULL, 0);
  sem_post(&worker_ended);
  return unused;
}

static void add_worker(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  // The engine runs on this stack, and musl's default of 128 KB is too little.
  pthread_attr_setstacksize(&attributes, 4 << 20);
  pthread_t thread;
  workers++;
  if (pthread_create(&thread, &attributes, work, NULL) != 0) {
    exit(EXIT_FAILURE);
  }
  pthread_attr_destroy(&attributes);
}

int main(void) {
  // The library touches no signal, and a client that goes away must not kill us.
  signal(SIGPIPE, SIG_IGN);
  sem_init(&client_gone, 0, 0);
  sem_init(&worker_ended, 0, 0);

  server = ask(MCP_GRAFT_REQUEST_OPEN, 0, 0, SETTINGS, sizeof SETTINGS - 1);
  ask(MCP_GRAFT_REQUEST_COMMAND, server, 0, ADD_TOOL, sizeof ADD_TOOL - 1);
  ask(MCP_GRAFT_REQUEST_START, server, 0, NULL, 0);
  add_worker();

  sem_wait(&client_gone);
  ask(MCP_GRAFT_REQUEST_DRAIN, server, 10000, NULL, 0);
  ask(MCP_GRAFT_REQUEST_CLOSE, server, 0, NULL, 0);
  while (workers-- > 0) {
    sem_wait(&worker_ended);
  }
  return EXIT_SUCCESS;
}
