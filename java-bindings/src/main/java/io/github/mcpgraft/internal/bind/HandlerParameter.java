package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Descriptions;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Route;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** One parameter of a handler of Spring MVC or JAX-RS, and where a request carries it. */
final class HandlerParameter {
  enum Source {
    PATH,
    /** The query or the form, as the endpoint's method suggests. */
    PARAMETER,
    QUERY,
    FORM,
    /** A bean whose properties are such parameters. */
    BEAN,
    BODY,
    /** A part of a multipart request. */
    PART,
    PAGE,
    /** It lets the handler read any parameter, such as the request itself. */
    ANY,
    /** The framework or the application fills it, and no caller may. */
    HOST
  }

  private static final String[] FROM_REQUEST = {
    "RequestHeader",
    "CookieValue",
    "SessionAttribute",
    "RequestAttribute",
    "AuthenticationPrincipal",
    "CurrentSecurityContext",
    "MatrixVariable",
    "Value",
    "HeaderParam",
    "CookieParam",
    "MatrixParam",
    "Suspended",
    "Auth"
  };
  private static final Pattern WHOLE_REQUEST =
      Pattern.compile(".*(ServletRequest|WebRequest|\\.UriInfo)");
  private static final Pattern PAGE =
      Pattern.compile(".*\\.data\\.domain\\.(Pageable|Sort)|com\\.baomidou\\..*Page");

  /** Its name in the request; null if that cannot be recovered. */
  String name;

  JavaType type;
  final Annotated annotations;
  Source source;
  String description;

  /** Its place among the handler's own parameters, or -1. */
  int position = -1;

  private HandlerParameter(JavaType type, Annotated annotations) {
    this.type = type;
    this.annotations = annotations;
    name =
        annotations.text(
            "RequestParam.value",
            "RequestParam.name",
            "PathVariable.value",
            "PathVariable.name",
            "RequestPart.value",
            "RequestPart.name",
            "FormDataParam.value",
            "QueryParam.value",
            "PathParam.value",
            "FormParam.value");
  }

  /** All that a route's handler takes. */
  static List<HandlerParameter> of(Route route, HostMethod method, WireTypes wire) {
    List<HandlerParameter> all = new ArrayList<>();
    for (Method locator : route.locators) {
      for (int i = 0; i < locator.getParameterCount(); i++) {
        Annotated marks = new Annotated().add(locator.getParameterAnnotations()[i]);
        addMarked(
            all, JavaType.of(route.owner).member(locator.getGenericParameterTypes()[i]), marks);
      }
    }
    for (int i = 0; i < method.parameterTypes.size(); i++) {
      HandlerParameter one =
          new HandlerParameter(method.parameterTypes.get(i), method.annotations(i));
      one.position = i;
      one.name = one.name != null ? one.name : method.compiledName(i);
      one.description = method.description(i, one.name, one.annotations);
      one.source = route.isJaxRs ? one.inJaxRs() : one.inSpring(route, wire);
      if (one.annotations.has("BeanParam")) {
        addMembers(all, one.type);
      } else {
        all.add(one);
      }
    }
    if (route.isJaxRs) {
      addMembers(all, JavaType.of(route.owner));
    }
    return all;
  }

  /** JAX-RS also fills the marked fields and setters of a resource and of a {@code BeanParam}. */
  private static void addMembers(List<HandlerParameter> all, JavaType owner) {
    for (Class<?> type : Reflect.supertypes(owner.raw)) {
      for (Field field : type.getDeclaredFields()) {
        Annotated marks = new Annotated().add(field.getAnnotations());
        addMarked(all, owner.member(field.getGenericType()), marks);
      }
      for (Method setter : type.getDeclaredMethods()) {
        if (setter.getParameterCount() == 1) {
          Annotated marks = new Annotated().add(setter.getAnnotations());
          addMarked(all, owner.member(Reflect.valueType(setter)), marks);
        }
      }
    }
  }

  private static void addMarked(List<HandlerParameter> all, JavaType type, Annotated marks) {
    if (marks.has("BeanParam")) {
      addMembers(all, type);
    } else if (marks.has("PathParam", "QueryParam", "FormParam", "Context")) {
      HandlerParameter one = new HandlerParameter(type, marks);
      one.source = one.inJaxRs();
      one.description = Descriptions.of(marks);
      all.add(one);
    }
  }

  private Source inJaxRs() {
    if (annotations.has("Context")) {
      return WHOLE_REQUEST.matcher(type.raw.getName()).matches() ? Source.ANY : Source.HOST;
    } else if (annotations.has(FROM_REQUEST)) {
      return Source.HOST;
    } else if (annotations.has("PathParam")) {
      return Source.PATH;
    } else if (annotations.has("QueryParam", "FormParam")) {
      return annotations.has("QueryParam") ? Source.QUERY : Source.FORM;
    } else if (annotations.has("FormDataParam")) {
      // Jersey gives a part's name and type as a second parameter.
      return type.raw.getName().endsWith("ContentDisposition") ? Source.HOST : Source.PART;
    }
    return type.raw.getName().matches(".*\\.(MultivaluedMap|core\\.Form)")
        ? Source.ANY
        : Source.BODY;
  }

  private Source inSpring(Route route, WireTypes wire) {
    String typeName = (TypeInputs.isList(type) ? type.items() : type).raw.getName();
    if (FileInputs.isPart(FileInputs.item(type)) || annotations.has("RequestPart")) {
      return Source.PART;
    } else if (Reflect.is(type.raw, "org.springframework.http.HttpEntity")) {
      type = type.argument(type.raw, 0);
      return type.raw == Void.class ? Source.HOST : Source.BODY;
    } else if (annotations.has("RequestBody") || type.raw == InputStream.class) {
      return Source.BODY;
    } else if (annotations.has("PathVariable")) {
      return type.is(Map.class) ? Source.HOST : Source.PATH;
    } else if (annotations.has("RequestParam")) {
      return type.is(Map.class) ? Source.ANY : Source.PARAMETER;
    } else if (PAGE.matcher(typeName).matches()) {
      return Source.PAGE;
    } else if (WHOLE_REQUEST.matcher(typeName).matches()) {
      return Source.ANY;
    } else if (annotations.has(FROM_REQUEST)
        || annotations.says(false, "ModelAttribute.binding")
        || HostClasses.marked(
            annotations.toArray(),
            "org.springframework.security.core.annotation.AuthenticationPrincipal")
        || typeName.matches(
            "org\\.springframework\\.(?!samples).*|java\\..*\\.(Locale|TimeZone|ZoneId)")
        || (route.binder != null && route.binder.isFilledByApplication(position))) {
      return Source.HOST;
    } else if (wire.isSimple(type)) {
      return Source.PARAMETER;
    }
    return Reflect.isPlatform(type.raw) ? Source.HOST : Source.BEAN;
  }

  /** Whether the handler refuses a request without it. */
  boolean isRequired() {
    if (type.raw == Optional.class || annotations.has("Nullable", "DefaultValue")) {
      return false;
    } else if (annotations.has("RequestParam")) {
      // Spring's annotation holds line breaks when it has no default.
      String usual = (String) annotations.values("RequestParam.defaultValue").get(0);
      return usual.startsWith("\n\t\t\n") && !annotations.says(false, "RequestParam.required");
    } else if (annotations.has("RequestPart")) {
      return !annotations.says(false, "RequestPart.required");
    } else if (source == Source.BODY) {
      return !annotations.says(false, "RequestBody.required");
    }
    return (source == Source.PARAMETER && type.raw.isPrimitive() && type.raw != boolean.class)
        || new Constraints(annotations, Collections.emptyList()).demandValue();
  }
}
