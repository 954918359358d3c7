package io.github.mcpgraft.internal.observe;

import io.github.mcpgraft.Controls;
import io.github.mcpgraft.internal.Log;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** One server's place in the platform's MBean server, which is slow to start. */
public final class Jmx {
  private final String name;
  private ObjectName registered;
  private boolean closed;

  /** Nothing is registered yet. */
  public Jmx(String name) {
    this.name = name.matches("[\\w.-]+") ? name : ObjectName.quote(name);
  }

  /** Registers the bean, unless the server has closed in the meantime. */
  public synchronized void register(Controls controls) {
    if (closed) {
      return;
    }
    try {
      ObjectName wanted = new ObjectName("io.github.mcpgraft:type=McpServer,name=" + name);
      ManagementFactory.getPlatformMBeanServer().registerMBean(new ServerBean(controls), wanted);
      registered = wanted;
    } catch (JMException refusal) {
      Log.MAIN.error(
          "The server cannot be shown in JMX as " + name + ". Is that name taken?", refusal);
    }
  }

  /** Removes the bean, which would otherwise pin the application's class loader. */
  public synchronized void unregister() {
    closed = true;
    try {
      if (registered != null) {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
      }
    } catch (JMException ignored) {
      // Somebody else has removed it.
    }
  }
}
