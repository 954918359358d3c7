package com.example.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.McpServer;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Scanner;
import java.util.UUID;

/** Starts the HTTP server, calls it as a client would, and shows both messages. */
final class Demo {
  private static final String CALL =
      "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":"
          + "{\"name\":\"getOrder\",\"arguments\":{\"orderNo\":\"20250115001\"}}}";

  private Demo() {}

  static void run() throws Exception {
    String key = UUID.randomUUID().toString();
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    try (McpServer server = Main.serveHttp(0, key)) {
      URL url = new URL("http://127.0.0.1:" + server.port() + "/mcp");
      out.println("POST " + url + "\n> " + CALL);
      HttpURLConnection http = (HttpURLConnection) url.openConnection();
      http.setRequestProperty("Content-Type", "application/json");
      http.setRequestProperty("Accept", "application/json, text/event-stream");
      http.setRequestProperty("X-API-Key", key);
      http.setDoOutput(true);
      http.getOutputStream().write(CALL.getBytes(UTF_8));
      try (InputStream reply = http.getInputStream()) {
        out.println("< " + new Scanner(reply, "UTF-8").nextLine());
      }
    }
  }
}
