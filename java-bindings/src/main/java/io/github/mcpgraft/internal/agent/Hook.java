package io.github.mcpgraft.internal.agent;

import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.function.Supplier;

/** Every place at which a container calls the agent. A new container is a few more of these. */
enum Hook {
  /** Boot's context has its settings, and no beans yet. */
  BOOT_REFRESHING(
      "org/springframework/boot/SpringApplication", "refreshContext", Place.ENTRY_WITH_ARGUMENT) {
    @Override
    void reached(Applications applications, Object context) {
      applications.attachToBoot(context);
    }
  },

  /** The descriptors are read, and no initializer has yet put a filter ahead of theirs. */
  TOMCAT_CONFIGURED(Classes.TOMCAT, "mergeParameters", Place.ENTRY) {
    @Override
    void reached(Applications applications, Object context) {
      Object servletContext = Reflect.call(context, "getServletContext");
      Supplier<?> first = applications.filterFor(servletContext);
      if (first != null) {
        Filters.addByServletApi(servletContext, first, true);
      }
    }
  },

  /** Payara takes no filter once the listeners have run. */
  PAYARA_LISTENERS_STARTING(Classes.TOMCAT, "contextListenerStart", Place.ENTRY) {
    @Override
    void reached(Applications applications, Object context) {
      addLastFilter(Reflect.call(context, "getServletContext"));
    }
  },

  TOMCAT_FILTERS_STARTING(Classes.TOMCAT, "filterStart", Place.ENTRY) {
    @Override
    void reached(Applications applications, Object context) {
      if (PayaraComponent.moduleClass(context) == null) {
        addLastFilter(Reflect.call(context, "getServletContext"));
      }
    }
  },

  TOMCAT_STARTED(Classes.TOMCAT, "loadOnStartup", Place.EXIT) {
    @Override
    void reached(Applications applications, Object context) {
      PayaraComponent.run(
          context, () -> applications.start(Reflect.call(context, "getServletContext")));
    }
  },

  /** The listeners have run, and the filters and servlets come next. */
  JETTY_STARTING(Classes.JETTY, "initialize", Place.ENTRY) {
    @Override
    void reached(Applications applications, Object handler) {
      Supplier<?> first = applications.filterFor(Reflect.call(handler, "getServletContext"));
      if (first != null) {
        Filters.addToJetty(handler, first, first.get());
      }
    }
  },

  JETTY_STARTED(Classes.JETTY, "initialize", Place.EXIT) {
    @Override
    void reached(Applications applications, Object handler) {
      applications.start(Reflect.call(handler, "getServletContext"));
    }
  },

  /** WildFly has made the descriptors' filters, and no initializer has run. */
  UNDERTOW_CONFIGURED(Classes.UNDERTOW, "createServletsAndFilters", Place.EXIT) {
    @Override
    void reached(Applications applications, Object manager) {
      Supplier<?> first = applications.filterFor(undertowContext(manager));
      if (first != null) {
        Filters.addByServletApi(undertowContext(manager), first, true);
      }
    }
  },

  UNDERTOW_LISTENERS_RAN(Classes.UNDERTOW, "setupSecurityHandlers", Place.ENTRY) {
    @Override
    void reached(Applications applications, Object manager) {
      addLastFilter(undertowContext(manager));
    }
  },

  UNDERTOW_STARTED(Classes.UNDERTOW, "start", Place.EXIT) {
    @Override
    void reached(Applications applications, Object manager) {
      Object context = undertowContext(manager);
      if (Applications.filterOf(context) != null) {
        Runnable start = () -> applications.start(context);
        // This gives the thread the application's class loader and JNDI names.
        new Methods().call(context, "invokeRunnable", null, start);
      }
    }
  };

  /** Where in its method a hook lies. It passes {@code this}, unless it says otherwise. */
  enum Place {
    ENTRY,
    ENTRY_WITH_ARGUMENT,
    EXIT
  }

  private static final class Classes {
    static final String UNDERTOW = "io/undertow/servlet/core/DeploymentManagerImpl";
    static final String TOMCAT = "org/apache/catalina/core/StandardContext";
    static final String JETTY = "org/(mortbay|eclipse)/jetty/(ee\\d+/)?servlet/ServletHandler";
  }

  /** A pattern for the class's internal name. */
  final String owner;

  final String method;
  final Place place;

  Hook(String owner, String method, Place place) {
    this.owner = owner;
    this.method = method;
    this.place = place;
  }

  private static void addLastFilter(Object servletContext) {
    Supplier<?> first = Applications.filterOf(servletContext);
    if (first != null) {
      Filters.addByServletApi(servletContext, first.get(), false);
    }
  }

  private static Object undertowContext(Object manager) {
    return Reflect.call(Reflect.call(manager, "getDeployment"), "getServletContext");
  }

  abstract void reached(Applications applications, Object container);
}
