package io.github.mcpgraft.hosts.launch;

import java.net.InetSocketAddress;
import org.eclipse.jetty.annotations.AnnotationConfiguration;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.webapp.Configuration;
import org.eclipse.jetty.webapp.JettyWebXmlConfiguration;
import org.eclipse.jetty.webapp.WebAppContext;

/** Jetty 9, with its annotation scanner on. */
public final class Jetty9Launcher extends Launcher {
  private final ContextHandlerCollection contexts = new ContextHandlerCollection();

  public static void main(String[] arguments) throws Exception {
    new Jetty9Launcher().run();
  }

  @Override
  int start() throws Exception {
    Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
    ((QueuedThreadPool) server.getThreadPool()).setMinThreads(4);
    ((QueuedThreadPool) server.getThreadPool()).setMaxThreads(Integer.getInteger("threads", 200));
    Configuration.ClassList.setServerDefault(server)
        .addBefore(
            JettyWebXmlConfiguration.class.getName(), AnnotationConfiguration.class.getName());
    server.setHandler(contexts);
    server.start();
    return server.getURI().getPort();
  }

  @Override
  AutoCloseable deploy(String contextPath, String war) throws Exception {
    WebAppContext context = new WebAppContext(war, contextPath);
    contexts.addHandler(context);
    context.start();
    contexts.mapContexts();
    return context::stop;
  }
}
