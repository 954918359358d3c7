package io.github.mcpgraft.hosts.launch;

import org.mortbay.jetty.Server;
import org.mortbay.jetty.handler.ContextHandlerCollection;
import org.mortbay.jetty.nio.SelectChannelConnector;
import org.mortbay.jetty.webapp.WebAppContext;

/** Jetty 6, which is Servlet 2.5. */
public final class Jetty6Launcher extends Launcher {
  private final ContextHandlerCollection contexts = new ContextHandlerCollection();

  public static void main(String[] arguments) throws Exception {
    new Jetty6Launcher().run();
  }

  @Override
  int start() throws Exception {
    SelectChannelConnector connector = new SelectChannelConnector();
    connector.setHost("127.0.0.1");
    Server server = new Server();
    server.addConnector(connector);
    server.setHandler(contexts);
    server.start();
    return connector.getLocalPort();
  }

  @Override
  AutoCloseable deploy(String contextPath, String war) throws Exception {
    WebAppContext context = new WebAppContext(war, contextPath);
    contexts.addHandler(context);
    context.start();
    return context::stop;
  }
}
