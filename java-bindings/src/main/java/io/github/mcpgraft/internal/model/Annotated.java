package io.github.mcpgraft.internal.model;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * The annotations of one thing, gathered from all its declarations, nearest first. They are matched
 * by simple name: that covers every version and shaded copy of a library, and relocating this jar
 * cannot rewrite it.
 */
public final class Annotated {
  private final List<Annotation> annotations = new ArrayList<>(0);
  private final List<String> names = new ArrayList<>(0);

  /** Adds annotations, and those that Jackson's bundles and repeated constraints hold. */
  public Annotated add(Annotation... more) {
    for (Annotation annotation : more) {
      if (annotations.contains(annotation)) {
        continue;
      }
      Class<? extends Annotation> type = annotation.annotationType();
      String name = type.getSimpleName();
      annotations.add(annotation);
      names.add(name);
      if (name.equals("List") && attribute(annotation, "value") instanceof Annotation[]) {
        add((Annotation[]) attribute(annotation, "value"));
      }
      for (Annotation meta : type.getAnnotations()) {
        if (meta.annotationType().getName().endsWith(".JacksonAnnotationsInside")) {
          add(type.getAnnotations());
        }
      }
    }
    return this;
  }

  /** The annotations of a class and all its supertypes. */
  public static Annotated ofClass(Class<?> type) {
    Annotated all = new Annotated();
    for (Class<?> supertype : Reflect.supertypes(type)) {
      all.add(supertype.getDeclaredAnnotations());
    }
    return all;
  }

  /** Every annotation. */
  public Annotation[] toArray() {
    return annotations.toArray(new Annotation[0]);
  }

  /** Whether there are none. */
  public boolean isEmpty() {
    return annotations.isEmpty();
  }

  /** Those that pass a test. */
  public Annotated only(Predicate<Annotation> test) {
    Annotated kept = new Annotated();
    for (int i = 0; i < annotations.size(); i++) {
      if (test.test(annotations.get(i))) {
        kept.annotations.add(annotations.get(i));
        kept.names.add(names.get(i));
      }
    }
    return kept;
  }

  /** Each annotation of this name on its own, so that its attributes are read together. */
  List<Annotated> each(String simpleName) {
    List<Annotated> found = new ArrayList<>(0);
    for (int i = 0; i < annotations.size(); i++) {
      if (names.get(i).equals(simpleName)) {
        found.add(new Annotated().add(annotations.get(i)));
      }
    }
    return found;
  }

  /** Whether any of these is present. */
  public boolean has(String... simpleNames) {
    for (String name : simpleNames) {
      if (names.contains(name)) {
        return true;
      }
    }
    return false;
  }

  /** The nearest annotation of this type, or null. */
  public <A extends Annotation> A get(Class<A> type) {
    for (Annotation annotation : annotations) {
      if (type.isInstance(annotation)) {
        return type.cast(annotation);
      }
    }
    return null;
  }

  /**
   * Every value of these attributes, with arrays spread out.
   *
   * @param attributes each as {@code Annotation.attribute}, in order of preference
   */
  public List<Object> values(String... attributes) {
    if (annotations.isEmpty()) {
      return Collections.emptyList();
    }
    List<Object> values = new ArrayList<>();
    for (String wanted : attributes) {
      int dot = wanted.indexOf('.');
      for (int i = 0; i < names.size(); i++) {
        if (names.get(i).length() == dot && wanted.startsWith(names.get(i))) {
          Object value = attribute(annotations.get(i), wanted.substring(dot + 1));
          if (value instanceof Object[]) {
            values.addAll(Arrays.asList((Object[]) value));
          } else if (value != null) {
            values.add(value);
          }
        }
      }
    }
    return values;
  }

  /** The first of these attributes that holds some text, or null. */
  public String text(String... attributes) {
    for (Object value : values(attributes)) {
      if (value instanceof String && !((String) value).isEmpty()) {
        return (String) value;
      }
    }
    return null;
  }

  /** Whether any of these attributes is this boolean or enum constant. */
  public boolean says(Object expected, String... attributes) {
    for (Object value : values(attributes)) {
      if (value.toString().equals(expected.toString())) {
        return true;
      }
    }
    return false;
  }

  /** An attribute's value, or null if this version of the annotation lacks it. */
  public static Object attribute(Annotation annotation, String name) {
    for (Method method : annotation.annotationType().getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        return Reflect.invoke(Reflect.open(method), annotation);
      }
    }
    return null;
  }
}
