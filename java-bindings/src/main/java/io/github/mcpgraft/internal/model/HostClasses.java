package io.github.mcpgraft.internal.model;

import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.Set;

/** Finds the host's classes by name, where versions differ too much to compile against. */
public final class HostClasses {
  private static final String WEB_CONTEXT = "org.springframework.web.context.WebApplicationContext";

  private HostClasses() {}

  /** A class that our own code can link against, or null. */
  public static Class<?> linked(String name) {
    return load(name, HostClasses.class.getClassLoader());
  }

  /** A class of the application's, which may see more than we do; or null. */
  public static Class<?> find(String name) {
    Class<?> found = load(name, Thread.currentThread().getContextClassLoader());
    return found != null ? found : linked(name);
  }

  private static Class<?> load(String name, ClassLoader loader) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }

  /** Whether the application may have enterprise beans, whose caller only the container can set. */
  public static boolean hasEjb() {
    return find("javax.ejb.EJBContext") != null || find("jakarta.ejb.EJBContext") != null;
  }

  /** {@code javax.servlet} or {@code jakarta.servlet}, as Spring here uses; null if neither. */
  public static String springServletPackage() {
    Class<?> context = linked(WEB_CONTEXT);
    try {
      return context == null
          ? null
          : context.getMethod("getServletContext").getReturnType().getPackage().getName();
    } catch (NoSuchMethodException | LinkageError noServletApi) {
      return null;
    }
  }

  /** One of our internal servlet classes, in the twin for this servlet package. */
  public static Class<?> servletTwin(String servletPackage, String simpleName) {
    String here = HostClasses.class.getName();
    String internal = here.substring(0, here.lastIndexOf(".model."));
    String twin = servletPackage.startsWith("jakarta") ? ".servlet.jakarta." : ".servlet.";
    return linked(internal + twin + simpleName);
  }

  /** Whether one of the annotations, or of theirs at any depth, has this class name. */
  public static boolean marked(Annotation[] annotations, String name) {
    return mark(annotations, name) != null;
  }

  /** The annotation that {@link #marked} finds, or null. */
  public static Annotation mark(Annotation[] annotations, String name) {
    return mark(annotations, name, new HashSet<>());
  }

  private static Annotation mark(Annotation[] annotations, String name, Set<Class<?>> seen) {
    for (Annotation annotation : annotations) {
      Class<?> type = annotation.annotationType();
      if (type.getName().equals(name)) {
        return annotation;
      }
      Annotation inner = seen.add(type) ? mark(type.getAnnotations(), name, seen) : null;
      if (inner != null) {
        return inner;
      }
    }
    return null;
  }
}
