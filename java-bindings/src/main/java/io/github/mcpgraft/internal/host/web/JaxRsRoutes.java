package io.github.mcpgraft.internal.host.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Cdi;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the routes of JAX-RS from their annotations, which every implementation shares. */
public final class JaxRsRoutes {
  private static final String CLASSES = "/WEB-INF/classes/";
  private static final int MOST_LOCATORS = 4;

  private JaxRsRoutes() {}

  /**
   * Those of the listed classes, of Spring's and CDI's beans and Jersey's settings, and of a WAR's
   * classes.
   */
  static List<Route> of(WebApplication application, List<Class<?>> listed) {
    Map<Class<?>, Object> resources = new LinkedHashMap<>();
    listed.forEach(type -> resources.put(type, null));
    Methods methods = application.methods;
    for (String api : new String[] {"javax.ws.rs.", "jakarta.ws.rs."}) {
      Class<?> mark = HostClasses.find(api + "Path");
      if (mark == null) {
        continue;
      }
      for (Object settings : application.beans(api + "core.Application")) {
        ((Set<?>) methods.call(settings, "getClasses"))
            .forEach(type -> resources.putIfAbsent((Class<?>) type, null));
      }
      for (Object context : application.springContexts()) {
        for (Object bean :
            ((Map<?, ?>) methods.call(context, "getBeansWithAnnotation", mark)).values()) {
          resources.put(Proxies.realClass(bean), bean);
        }
      }
      Cdi cdi = Cdi.find();
      if (cdi != null) {
        cdi.classBeans().values().forEach(type -> resources.putIfAbsent(type, null));
      }
      if (application.servletContext() != null) {
        search(
            methods,
            application.servletContext(),
            CLASSES,
            type -> resources.putIfAbsent(type, null));
      }
    }
    List<Route> routes = new ArrayList<>();
    resources.forEach((type, bean) -> addRoot(routes, type, bean));
    return routes;
  }

  /** The routes of one root resource, which need not be running. */
  public static List<Route> declaredBy(Class<?> type) {
    List<Route> routes = new ArrayList<>();
    addRoot(routes, type, null);
    return routes;
  }

  /** Loads only the classes whose files name the annotation. */
  private static void search(
      Methods methods, Object context, String folder, Consumer<Class<?>> found) {
    Set<?> entries = (Set<?>) methods.call(context, "getResourcePaths", folder);
    for (Object entry : entries == null ? Collections.emptySet() : entries) {
      String path = entry.toString();
      if (path.endsWith("/")) {
        search(methods, context, path, found);
      } else if (path.endsWith(".class") && read(methods, context, path).contains("/ws/rs/")) {
        String name = path.substring(CLASSES.length(), path.lastIndexOf('.')).replace('/', '.');
        Optional.ofNullable(HostClasses.find(name)).ifPresent(found);
      }
    }
  }

  private static String read(Methods methods, Object context, String path) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = (InputStream) methods.call(context, "getResourceAsStream", path)) {
      byte[] piece = new byte[8192];
      for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
        bytes.write(piece, 0, count);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return new String(bytes.toByteArray(), ISO_8859_1);
  }

  private static void addRoot(List<Route> routes, Class<?> type, Object bean) {
    Annotated marks = type == null ? new Annotated() : Annotated.ofClass(type);
    if (marks.has("Path")) {
      add(routes, Objects.toString(marks.text("Path.value"), ""), type, bean, new ArrayList<>());
    }
  }

  private static void add(
      List<Route> routes, String base, Class<?> type, Object bean, List<Method> locators) {
    Set<String> seen = new HashSet<>();
    for (Class<?> supertype : Reflect.supertypes(type)) {
      for (Method method : supertype.getDeclaredMethods()) {
        Annotated marks = new Annotated().add(method.getAnnotations());
        String verb = verbOf(marks);
        if (method.isSynthetic()
            || (verb == null && !marks.has("Path"))
            || !seen.add(method.getName() + Arrays.toString(method.getParameterTypes()))) {
          continue;
        }
        String own = marks.text("Path.value");
        String path = own == null ? base : base + "/" + own;
        if (verb != null) {
          Route route = new Route(verb, path, type, method, bean);
          route.isJaxRs = true;
          route.locators.addAll(locators);
          marks.add(Annotated.ofClass(type).toArray());
          marks.values("Consumes.value").forEach(media -> route.consumes.add(media.toString()));
          routes.add(route);
        } else if (locators.size() < MOST_LOCATORS) {
          List<Method> further = new ArrayList<>(locators);
          further.add(method);
          JavaType next = JavaType.of(type).member(method.getGenericReturnType());
          add(
              routes,
              path,
              (next.raw == Class.class ? next.argument(Class.class, 0) : next).raw,
              null,
              further);
        }
      }
    }
  }

  private static String verbOf(Annotated marks) {
    for (Annotation mark : marks.toArray()) {
      String verb =
          new Annotated().add(mark.annotationType().getAnnotations()).text("HttpMethod.value");
      if (verb != null) {
        return verb;
      }
    }
    return null;
  }
}
