package io.github.mcpgraft.internal.model;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Knows which objects Spring MVC puts in the model before it calls a handler. */
public final class ModelAttributes {
  private final Class<?> supplier;

  /** Those of a controller, or of a {@code @ControllerAdvice}. */
  public ModelAttributes(Class<?> supplier) {
    this.supplier = supplier;
  }

  /** The name in the model of a parameter or a method's result. */
  public static String nameOf(Class<?> type, Annotated annotations) {
    String named = annotations.text("ModelAttribute.value", "ModelAttribute.name");
    String simple = type.getSimpleName();
    if (named != null || simple.matches("\\p{Lu}\\p{Lu}.*")) {
      return named != null ? named : simple;
    }
    return Character.toLowerCase(simple.charAt(0)) + simple.substring(1);
  }

  /** Whether the class has the session keep an attribute of this name or type. */
  public boolean isInSession(String name, Class<?> type) {
    Annotation mark =
        HostClasses.mark(
            Annotated.ofClass(supplier).toArray(),
            "org.springframework.web.bind.annotation.SessionAttributes");
    if (mark == null) {
      return false;
    }
    return new Annotated()
            .add(mark)
            .values("SessionAttributes.value", "SessionAttributes.names", "SessionAttributes.types")
            .stream()
            .anyMatch(
                kept ->
                    kept.equals(name)
                        || (kept instanceof Class && type.isAssignableFrom((Class<?>) kept)));
  }

  /**
   * The method that supplies an attribute, or null.
   *
   * @param asked whether the handler asks for it by name, so that a method which fills the whole
   *     model may be its source
   */
  public String supplierOf(String name, boolean asked) {
    for (Class<?> type : Reflect.supertypes(supplier)) {
      for (Method method : type.getDeclaredMethods()) {
        Annotated marks = new Annotated().add(method.getAnnotations());
        boolean isHandler =
            HostClasses.marked(
                marks.toArray(), "org.springframework.web.bind.annotation.RequestMapping");
        if (marks.has("ModelAttribute")
            && !isHandler
            && (method.getReturnType() == void.class
                ? asked && takesModel(method)
                : name.equals(nameOf(method.getReturnType(), marks)))) {
          return type.getSimpleName() + "." + method.getName();
        }
      }
    }
    return null;
  }

  private static boolean takesModel(Method method) {
    return Arrays.stream(method.getParameterTypes())
        .anyMatch(type -> type.getSimpleName().matches("Model|ModelMap|Map"));
  }
}
