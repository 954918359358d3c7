package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.Outcome;
import io.github.mcpgraft.internal.model.HostClasses;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.SimpleTypeConverter;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.validation.FieldError;
import org.springframework.validation.MapBindingResult;
import org.springframework.validation.ObjectError;
import org.springframework.web.bind.support.SimpleSessionStatus;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.util.UriComponentsBuilder;

/** The parameters that Spring MVC fills from anything but a request's parameters and body. */
final class MvcParameters {
  private static final String WEB = "org.springframework.web.";

  private MvcParameters() {}

  static Function<Call, Object> supplierFor(Class<?> type, Annotation[] annotations) {
    for (Annotation annotation : annotations) {
      Function<String, Object> lookup = lookupFor(annotation.annotationType().getName());
      if (lookup != null) {
        return named(type, annotation, lookup);
      }
    }
    switch (type.getName()) {
      case "org.springframework.ui.Model":
      case "org.springframework.ui.ModelMap":
        return HostParameters::mvcModel;
      case "org.springframework.validation.Errors":
      case "org.springframework.validation.BindingResult":
        // Empty, since invalid arguments are refused before the method runs.
        return call -> HostCall.of(call).part(Rejections.class, Rejections::new).result;
      case WEB + "context.request.WebRequest":
      case WEB + "context.request.NativeWebRequest":
      case WEB + "context.request.ServletWebRequest":
        return call -> request();
      case WEB + "bind.support.SessionStatus":
        return call -> new SimpleSessionStatus();
      case WEB + "util.UriComponentsBuilder":
        return call -> UriComponentsBuilder.newInstance();
      case WEB + "servlet.mvc.support.RedirectAttributes":
        Class<?> attributes = HostClasses.linked(type.getName() + "ModelMap");
        return call -> BeanUtils.instantiateClass(attributes);
      default:
        return null;
    }
  }

  /** Not headers or cookies: the caller writes those, where a gateway may have for the pages. */
  private static Function<String, Object> lookupFor(String annotation) {
    switch (annotation) {
      case WEB + "bind.annotation.RequestAttribute":
        return name -> request().getAttribute(name, RequestAttributes.SCOPE_REQUEST);
      case WEB + "bind.annotation.SessionAttribute":
        return name -> request().getAttribute(name, RequestAttributes.SCOPE_SESSION);
      default:
        return null;
    }
  }

  private static Function<Call, Object> named(
      Class<?> type, Annotation annotation, Function<String, Object> lookup) {
    Map<String, Object> attributes = AnnotationUtils.getAnnotationAttributes(annotation);
    String value = (String) attributes.get("value");
    String name = value.isEmpty() ? (String) attributes.getOrDefault("name", "") : value;
    if (name.isEmpty()) {
      // Registration then fails, and asks for the value to be given another way.
      return null;
    }
    String what = "@" + annotation.annotationType().getSimpleName() + "(\"" + name + "\")";

    boolean required = (Boolean) attributes.get("required");
    return call -> {
      Object found = lookup.apply(name);

      if (found == null && required) {
        throw new ToolException("The method needs " + what + ", which this request lacks.");
      }
      return new SimpleTypeConverter().convertIfNecessary(found, type);
    };
  }

  private static WebRequest request() {
    return (WebRequest) RequestContextHolder.currentRequestAttributes();
  }

  /** What a method has rejected through its {@code BindingResult}. */
  static final class Rejections implements Outcome {
    final MapBindingResult result = new MapBindingResult(new HashMap<>(), "arguments");

    @Override
    public void check() {
      if (result.hasErrors()) {
        StringJoiner message = new StringJoiner("; ", "The application rejected the call: ", "");
        for (ObjectError error : result.getAllErrors()) {
          String field = error instanceof FieldError ? ((FieldError) error).getField() + " " : "";
          String text = error.getDefaultMessage();
          message.add(field + (text == null ? error.getCode() : text));
        }
        throw new ToolException(message.toString());
      }
    }
  }
}
