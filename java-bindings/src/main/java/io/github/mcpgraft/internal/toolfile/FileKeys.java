package io.github.mcpgraft.internal.toolfile;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.internal.host.JpaSessionHook;
import io.github.mcpgraft.internal.host.JtaHook;
import io.github.mcpgraft.internal.host.TransactionHook;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Misuse;
import java.util.function.Consumer;
import org.springframework.transaction.PlatformTransactionManager;

/** The keys that a file has beside the builders' methods, where Java would use other means. */
final class FileKeys {
  private FileKeys() {}

  /** Read before there is a builder. Each is also an {@code mcp.*} property, but for the first. */
  interface EntryPoint {
    /** Under the agent, the WAR to serve: its context path, or its name. */
    void application(String name);

    /** Where the server answers, inside the context path; /mcp unless set. */
    void path(String path);

    /** False turns MCP off. */
    void enabled(boolean enabled);

    /** Has a failure to start stop the application. */
    void failFast(boolean stops);

    /** Runs tools as tasks for clients that support tasks. */
    void async(boolean async);
  }

  /** At the top of the file. */
  interface Server {
    /** The tools, by name. Nothing else is exposed. */
    void tools(String name, Consumer<ToolBuilder> settings);

    /** Runs each call as the application's user of the caller's name. */
    void runAs(Consumer<UserLoading> how);
  }

  /** What a tool calls. */
  interface ToolSource {
    /** The object to call: a bean's name, or a class. */
    void bean(String bean);

    /** The bean's method. */
    void method(String method);

    /** The application's endpoint, inside its context path, such as GET /system/user/list. */
    void endpoint(String endpoint);

    /** False leaves the tool out. */
    void enabled(boolean enabled);
  }

  /** Stands for an {@code AroundCall}. */
  static final class Hook {
    private final Beans beans;
    AroundCall chosen;

    Hook(Beans beans) {
      this.beans = beans;
    }

    /** One transaction around the call, from the application's transaction manager. */
    public void transaction() {
      String spring = "org.springframework.transaction.PlatformTransactionManager";
      transaction(beans.has(spring) || !HostClasses.hasEjb() ? spring : JtaHook.NAME);
    }

    /** The same, from this bean. */
    public void transaction(String manager) {
      Object bean = beans.find(manager);
      choose(JtaHook.takes(bean) ? new JtaHook(bean) : Transactions.of(bean));
    }

    /** Keeps a JPA session open until the result is rendered. */
    public void jpaSession() {
      jpaSession("entityManagerFactory");
    }

    /** The same, from this bean. */
    public void jpaSession(String factory) {
      choose(JpaSessionHook.of(beans.find(factory)));
    }

    /** A bean that implements AroundCall. */
    public void bean(String bean) {
      choose(beans.find(bean, AroundCall.class));
    }

    private void choose(AroundCall hook) {
      if (chosen != null) {
        throw new Misuse("several hooks need a list, as in [jpa-session, transaction].");
      }
      chosen = hook;
    }
  }

  /** A class of its own, since the application may lack Spring's transactions. */
  private static final class Transactions {
    static AroundCall of(Object manager) {
      if (!(manager instanceof PlatformTransactionManager)) {
        throw new Misuse("that bean is no PlatformTransactionManager.");
      }
      return TransactionHook.of((PlatformTransactionManager) manager);
    }
  }
}
