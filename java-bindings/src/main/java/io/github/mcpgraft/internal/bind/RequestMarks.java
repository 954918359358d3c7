package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;

/** Keeps from callers the parameters that a web framework fills itself, such as the user's id. */
final class RequestMarks {
  private static final String[] FROM_REQUEST = {
    "RequestHeader",
    "CookieValue",
    "SessionAttribute",
    "RequestAttribute",
    "AuthenticationPrincipal",
    "HeaderParam",
    "CookieParam"
  };
  private static final String[] FROM_CLIENT = {
    "RequestParam", "PathVariable", "RequestBody", "ModelAttribute", "ToolParam"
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

  private RequestMarks() {}

  /** Throws a {@code Misuse} if a caller may not choose this parameter. */
  static void check(Site site, boolean ofController) {
    String fix = "Give \"" + site.name + "\" a value with fixed(...) or fromCaller(...)";
    if (site.annotations.has(FROM_REQUEST)) {
      throw site.misuse("comes from the web request, so a caller may not choose it. " + fix + ".");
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
            "has @"
                + type.getSimpleName()
                + ", so the application's own resolver may fill it with the user. "
                + fix
                + ", or open it to callers with input(...).");
      }
    }
  }
}
