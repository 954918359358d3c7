package io.github.mcpgraft.internal.agent;

import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;

/** Payara starts a WAR with Tomcat's code, but gives JNDI names only to a running component. */
final class PayaraComponent {
  private PayaraComponent() {}

  /** Null in Tomcat itself. */
  static Class<?> moduleClass(Object context) {
    return Reflect.supertype(context.getClass(), "com.sun.enterprise.web.WebModule");
  }

  /** Runs a step as a part of this web module; in Tomcat itself, as it is. */
  static void run(Object context, Runnable step) {
    Class<?> module = moduleClass(context);
    if (module == null) {
      step.run();
      return;
    }
    Object invocations =
        Reflect.invoke(
            Reflect.method(
                Reflect.load("org.glassfish.internal.api.Globals", module), "get", Class.class),
            null,
            Reflect.load("org.glassfish.api.invocation.InvocationManager", module));
    Object invocation =
        Methods.create(
            Reflect.load("com.sun.enterprise.web.WebComponentInvocation", module), context, step);
    Methods methods = new Methods();
    methods.call(invocations, "preInvoke", invocation);
    try {
      step.run();
    } finally {
      methods.call(invocations, "postInvoke", invocation);
    }
  }
}
