package io.github.mcpgraft.internal.model;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One path of one handler of the application's, of Spring MVC or JAX-RS. */
public final class Route {
  /** Null if it takes any. */
  public final String verb;

  /** Inside the mapping of the framework's servlet. */
  public final PathTemplate path;

  public final Class<?> owner;
  public final Method method;

  /** The handler's object, which may be a proxy; null if it is not known. */
  public final Object bean;

  public boolean isJaxRs;

  /** The parameters that a request must have to reach it, such as {@code method=list}. */
  public final List<String> conditions = new ArrayList<>(0);

  /** The media types that it takes; none if it does not say. */
  public final List<String> consumes = new ArrayList<>(0);

  /** The methods that lead from a root resource of JAX-RS to its class. */
  public final List<Method> locators = new ArrayList<>(0);

  /** Null unless the application is running. */
  public Binder binder;

  /** What only the running framework knows of how it fills a handler's parameters. */
  public interface Binder {
    /** Whether code of the application's own fills this parameter, as with the user. */
    boolean isFilledByApplication(int parameter);

    /** Converts a request parameter's text as the handler's binder would, or throws. */
    Object convert(String text, Class<?> type);

    /** The names under which a {@code Pageable} parameter's number and size are sent. */
    String[] pageNames(int parameter);

    /** The number of that parameter's first page. */
    int firstPage(int parameter);
  }

  public Route(String verb, String path, Class<?> owner, Method method, Object bean) {
    this.verb = verb;
    this.path = new PathTemplate(("/" + path).replaceAll("/{2,}", "/"));
    this.owner = owner;
    this.method = method;
    this.bean = bean;
  }

  /** Whether it takes requests with this method. */
  public boolean takes(String requested) {
    return verb == null || verb.equals(requested);
  }

  /** The handler, with all that its class and interfaces say of it. */
  public HostMethod describe(TypeModel types) {
    for (HostMethod overload : HostObject.ofClass(types, owner).overloads(method.getName())) {
      if (overload.declarations.contains(method)) {
        return overload;
      }
    }
    return new HostMethod(types, null, owner, method);
  }

  @Override
  public String toString() {
    return Objects.toString(verb, "GET") + " " + path;
  }
}
