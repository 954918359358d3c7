package io.github.mcpgraft.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.util.Scanner;
import java.util.concurrent.Callable;

/** Starts a server, calls it over HTTP and closes it. Needs nothing but the jar. */
public final class HttpProbe implements Callable<String> {
  private static final String NAME = "世界 \uD83C\uDF0D";

  /** Repeats as often as the argument says, collecting garbage meanwhile, and prints "served". */
  public static void main(String[] arguments) throws IOException {
    int rounds = arguments.length == 0 ? 1 : Integer.parseInt(arguments[0]);
    for (int round = 1; round < rounds; round++) {
      new HttpProbe().call();
      System.gc();
    }
    System.out.println(new HttpProbe().call());
  }

  @Override
  public String call() throws IOException {
    HttpServerTransport transport = new HttpServerTransport(0);
    try (McpServer server =
        McpServer.sync(transport).allowAnonymous().tools(new Greeter()).register()) {
      server.start();
      String reply = greet(server.port());
      if (!reply.contains("Hello, " + NAME + "!")) {
        throw new IOException("The reply was " + reply);
      }
      return "served";
    }
  }

  private static String greet(int port) throws IOException {
    URL url = new URL("http", "127.0.0.1", port, "/mcp");
    HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Accept", "application/json");
    // The JDK's keep-alive thread would hold on to this class's loader.
    connection.setRequestProperty("Connection", "close");
    connection.setDoOutput(true);
    String call =
        "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'greet','arguments':{'name':'%s'}}}";
    connection
        .getOutputStream()
        .write(String.format(call, NAME).replace('\'', '"').getBytes(UTF_8));
    try (Scanner reply = new Scanner(connection.getInputStream(), "UTF-8")) {
      return reply.nextLine();
    }
  }
}
