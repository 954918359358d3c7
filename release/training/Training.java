package training;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import training.Calls.Call;

/** Calls the clinic on every mount, so that the compiler can learn which code is hot. */
public final class Training {
  private static final String KEY = "sample-key-for-the-training-run";
  private static final int CLIENTS = 4;

  private Training() {}

  /** The argument says how often each client sends the mix. */
  public static void main(String[] args) throws Exception {
    int rounds = Integer.parseInt(args[0]);
    overHttp(rounds, false);
    overHttp(rounds, true);
    overStdio(rounds);
    asInContainer(rounds);
  }

  private static void overHttp(int rounds, boolean guarded) throws Exception {
    McpServer.Builder builder = Clinic.on(new HttpServerTransport(0));
    if (guarded) {
      builder.apiKey("desk", KEY).auditFile(Paths.get("audit.jsonl"));
    } else {
      builder.allowAnonymous();
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try (McpServer server = builder.register()) {
      server.start();
      URI endpoint = URI.create("http://127.0.0.1:" + server.port() + "/mcp");
      List<Callable<Void>> clients = new ArrayList<>();
      for (int client = 0; client < CLIENTS; client++) {
        boolean stateless = client == 0;
        clients.add(() -> converse(endpoint, rounds, stateless));
      }
      for (Future<Void> client : threads.invokeAll(clients)) {
        client.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static Void converse(URI endpoint, int rounds, boolean stateless) throws IOException {
    HttpURLConnection handshake = open(endpoint);
    post(handshake, Calls.initialize());
    for (int id = 0; id < rounds * Calls.MIX.size(); id++) {
      Call call = Calls.MIX.get(id % Calls.MIX.size());
      HttpURLConnection request = open(endpoint);
      request.setRequestProperty("MCP-Protocol-Version", stateless ? "2026-07-28" : "2025-11-25");
      if (stateless) {
        request.setRequestProperty("Mcp-Method", call.method);
        request.setRequestProperty("Mcp-Name", call.name);
      } else {
        request.setRequestProperty("Mcp-Session-Id", handshake.getHeaderField("Mcp-Session-Id"));
      }
      call.check(post(request, call.message(id, stateless)));
    }
    return null;
  }

  private static HttpURLConnection open(URI endpoint) throws IOException {
    HttpURLConnection request = (HttpURLConnection) endpoint.toURL().openConnection();
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/json");
    request.setRequestProperty("Accept", "application/json, text/event-stream");
    request.setRequestProperty("Authorization", "Bearer " + KEY);
    return request;
  }

  private static String post(HttpURLConnection request, String message) throws IOException {
    request.getOutputStream().write(message.getBytes(UTF_8));
    try (BufferedReader reply =
        new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8))) {
      return reply.lines().collect(Collectors.joining());
    }
  }

  private static void overStdio(int rounds) throws IOException, InterruptedException {
    String java = Paths.get(System.getProperty("java.home"), "bin", "java").toString();
    Process server =
        new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "training.Clinic")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    BufferedReader replies =
        new BufferedReader(new InputStreamReader(server.getInputStream(), UTF_8));
    try (OutputStream requests = server.getOutputStream()) {
      exchange(requests, replies, Calls.initialize());
      for (int id = 0; id < CLIENTS * rounds * Calls.MIX.size(); id++) {
        Call call = Calls.MIX.get(id % Calls.MIX.size());
        call.check(exchange(requests, replies, call.message(id, false)));
      }
    }
    server.waitFor();
  }

  private static String exchange(OutputStream requests, BufferedReader replies, String message)
      throws IOException {
    requests.write((message + "\n").getBytes(UTF_8));
    requests.flush();
    String line;
    do {
      line = replies.readLine();
    } while (line.contains("notifications/progress"));
    return line;
  }

  /** This client takes the same way through the engine as a servlet does. */
  private static void asInContainer(int rounds) {
    InProcessClient client = new InProcessClient().header("X-API-Key", KEY);
    try (McpServer server = Clinic.on(client).apiKey("desk", KEY).register()) {
      server.start();
      for (int round = 0; round < CLIENTS * rounds; round++) {
        Calls.MIX.forEach(call -> client.request(call.method, call.params()));
      }
    }
  }
}
