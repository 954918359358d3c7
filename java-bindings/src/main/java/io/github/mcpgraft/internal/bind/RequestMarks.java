package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.ModelAttributes;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.InputRule;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Keeps from callers the parameters that a web framework fills itself, such as the user's id. */
final class RequestMarks {
  private static final String[] FROM_REQUEST = {
    "RequestHeader",
    "CookieValue",
    "SessionAttribute",
    "RequestAttribute",
    "AuthenticationPrincipal",
    "HeaderParam",
    "CookieParam",
    "Context",
    "Auth",
    "Suspended",
    "CurrentSecurityContext",
    "RegisteredOAuth2AuthorizedClient"
  };
  private static final String[] FROM_CLIENT = {
    "RequestParam", "PathVariable", "RequestBody", "ModelAttribute", "ToolParam"
  };

  private static final String[] NOT_FROM_MODEL = {
    "RequestParam", "PathVariable", "RequestBody", "RequestPart"
  };

  /** Libraries whose annotations only describe or check a parameter. */
  private static final String[] DESCRIPTIVE = {
    "javax.",
    "jakarta.",
    "io.swagger.",
    "springfox.",
    "org.springdoc.",
    "com.fasterxml.jackson.annotation.",
    "org.springframework.format.",
    "org.springframework.validation.",
    "org.springframework.data."
  };

  private static final Pattern INJECTED =
      Pattern.compile("(javax|jakarta)\\.ws\\.rs\\.(core\\.Context|\\w+Param)");

  private RequestMarks() {}

  /** Throws a {@code Misuse} if a caller may not choose this parameter. */
  static void check(Site site, boolean ofController) {
    String fix = "Give \"" + site.name + "\" a value with fixed(...) or fromCaller(...)";
    if (site.annotations.has(FROM_REQUEST)) {
      throw site.misuse("comes from the web request, so a caller may not choose it. " + fix + ".");
    }
    if (site.annotations.has("BeanParam")) {
      checkFields(site);
    }
    if (!ofController || site.rule.shaped || site.annotations.has(FROM_CLIENT)) {
      return;
    }
    for (Annotation annotation : site.annotations.toArray()) {
      Class<?> type = annotation.annotationType();
      boolean constraint = Annotated.attribute(annotation, "groups") != null;
      if (!constraint
          && !type.getSimpleName().matches("No[nt]Null|Nullable")
          && !Reflect.startsWithAny(type.getName(), DESCRIPTIVE)) {
        throw site.misuse(
            "has @%s, so the application's own resolver may fill it with the user."
                + " %s, or open it to callers with input(...).",
            type.getSimpleName(), fix);
      }
    }
  }

  /**
   * Outside a request, JAX-RS leaves a resource's fields empty, which may mean no filter at all.
   */
  static void checkResourceFields(HostMethod method, Consumer<String> problems) {
    boolean isResource =
        method.annotations().has("Path", "GET", "POST", "PUT", "DELETE", "PATCH")
            || Annotated.ofClass(method.owner).has("Path");
    if (!isResource) {
      return;
    }
    for (Class<?> type : Reflect.supertypes(method.owner)) {
      for (Field field : type.getDeclaredFields()) {
        for (Annotation mark : marksOf(field)) {
          if (INJECTED.matcher(mark.annotationType().getName()).matches()
              && method.readsField(field.getName())) {
            problems.accept(
                String.format(
                    "it reads the field %s, which JAX-RS fills for @%s only during a request."
                        + " Serve it with endpoint(...), or take that value as a parameter.",
                    field.getName(), mark.annotationType().getSimpleName()));
          }
        }
      }
    }
  }

  /** Its own annotations, and its setter's. */
  private static List<Annotation> marksOf(Field field) {
    List<Annotation> marks = new ArrayList<>(Arrays.asList(field.getAnnotations()));
    for (Method setter : field.getDeclaringClass().getDeclaredMethods()) {
      if (setter.getName().equalsIgnoreCase("set" + field.getName())) {
        marks.addAll(Arrays.asList(setter.getAnnotations()));
      }
    }
    return marks;
  }

  private static void checkFields(Site site) {
    for (Class<?> type : Reflect.supertypes(site.type.raw)) {
      for (Field field : type.getDeclaredFields()) {
        InputRule rule = site.rule.children.get(field.getName());
        if (new Annotated().add(field.getAnnotations()).has(FROM_REQUEST)
            && (rule == null || !rule.isSupplied())) {
          throw site.misuse(
              "takes %s from the web request, so a caller may not choose it."
                  + " Give \"%s\" a value with fixed(...) or fromCaller(...).",
              field.getName(), site.pathOf(field.getName()));
        }
      }
    }
  }

  /** Throws a {@code Misuse} if MVC would take a handler's parameter from its model. */
  static void checkModel(Site site, Kind kind, Class<?> controller, List<Class<?>> advice) {
    boolean marked = site.annotations.has("ModelAttribute");
    if (!marked && (kind.isScalar() || site.annotations.has(NOT_FROM_MODEL))) {
      return;
    }
    String fix = "Give \"" + site.name + "\" a value with fromCaller(...)";
    if (site.annotations.says(false, "ModelAttribute.binding")) {
      throw site.misuse("has binding = false, so a caller may not choose it. " + fix + ".");
    }
    String name = ModelAttributes.nameOf(site.type.raw, site.annotations);
    List<ModelAttributes> suppliers = new ArrayList<>();
    suppliers.add(new ModelAttributes(controller));
    if (suppliers.get(0).isInSession(name, site.type.raw)
        && !site.updating
        && site.rule.lookup == null) {
      throw site.misuse(
          "comes from the session, by @SessionAttributes, so a caller may not choose it. "
              + fix
              + ", or load it with loadFirst(...).");
    }
    advice.forEach(type -> suppliers.add(new ModelAttributes(type)));
    boolean opened = site.rule.shaped || site.rule.listed || !site.rule.children.isEmpty();
    for (ModelAttributes attributes : suppliers) {
      String supplier = opened || site.updating ? null : attributes.supplierOf(name, marked);
      if (supplier != null) {
        throw site.misuse(
            "may come from @ModelAttribute %s, which tools bypass, and be the user."
                + " %s, or name what callers may set with inputs(...).",
            supplier, fix);
      }
    }
  }

  /** The name of a handler's parameter among a request's parameters, or null if it is none. */
  static String formName(Parameter parameter, String inputName) {
    Annotated annotations = parameter.annotations;
    if (annotations.has(FROM_REQUEST)
        || annotations.has("RequestBody", "RequestPart", "PathVariable", "MatrixVariable")) {
      return null;
    }
    String declared = annotations.text("RequestParam.value", "RequestParam.name");
    return declared != null
        ? declared
        : parameter.compiledName != null ? parameter.compiledName : inputName;
  }
}
