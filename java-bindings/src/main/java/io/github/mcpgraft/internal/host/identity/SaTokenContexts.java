package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Sets where Sa-Token looks for the thread's request, and so for its user. From 1.42 on that is a
 * context that can be set. Before, it is Spring's request, or else a thread-local box.
 */
final class SaTokenContexts {
  private static final String SPRING = "org.springframework.web.context.request.";
  private static final String[] PARTS = {"SaRequest", "SaResponse", "SaStorage"};

  private final Methods methods;
  private final Method context;
  private final Class<?>[] parts = new Class<?>[PARTS.length];
  private final Class<?>[] servletParts = new Class<?>[PARTS.length];
  private final Class<?> readOnlyContext;
  private final Class<?> boxes;
  private final Class<?> mockStorage;
  private final Class<?> springAttributes;
  private final Method springGet;
  private final Method springSet;

  SaTokenContexts(Class<?> manager, Methods methods) {
    this.methods = methods;
    context = Reflect.method(manager, "getSaTokenContext");
    for (int i = 0; i < PARTS.length; i++) {
      parts[i] = Reflect.load(SaToken.PACKAGE + "context.model." + PARTS[i], manager);
      servletParts[i] =
          Reflect.load(SaToken.PACKAGE + "servlet.model." + PARTS[i] + "ForServlet", manager);
    }
    readOnlyContext = Reflect.load(SaToken.PACKAGE + "context.SaTokenContextForReadOnly", manager);
    boxes = Reflect.load(SaToken.PACKAGE + "context.SaTokenContextForThreadLocalStorage", manager);
    mockStorage = Reflect.load(SaToken.PACKAGE + "context.mock.SaStorageForMock", manager);
    Class<?> holder = Reflect.load(SPRING + "RequestContextHolder", manager);
    springAttributes = Reflect.load(SPRING + "ServletRequestAttributes", manager);
    springGet = holder == null ? null : Reflect.method(holder, "getRequestAttributes");
    springSet =
        holder == null
            ? null
            : Reflect.method(holder, "setRequestAttributes", springGet.getReturnType());
  }

  /** A context over the call's stand-in request, if Spring holds one, and else an empty one. */
  AutoCloseable enterCall() {
    Object held = springGet == null ? null : Reflect.invoke(springGet, null);
    return held != null && springAttributes.isInstance(held)
        ? enter(methods.call(held, "getRequest"), methods.call(held, "getResponse"))
        : enter(null, null);
  }

  /** A context over a container's request, which no filter of Sa-Token's need have seen. */
  AutoCloseable enterRequest(Object request) {
    AutoCloseable entered = enter(request, null);
    if (springGet == null) {
      return entered;
    }
    Object before = Reflect.invoke(springGet, null);
    Reflect.invoke(springSet, null, Methods.create(springAttributes, request));
    return () -> {
      Reflect.invoke(springSet, null, before);
      entered.close();
    };
  }

  private AutoCloseable enter(Object request, Object response) {
    Object[] box = {
      part(0, request, () -> blank(parts[0])),
      part(1, response, () -> blank(parts[1])),
      part(2, request, this::emptyStorage)
    };
    return boxes != null ? setBox(box) : setContext(box);
  }

  private Object part(int index, Object source, Supplier<Object> otherwise) {
    return source == null || servletParts[index] == null
        ? otherwise.get()
        : Methods.create(servletParts[index], source);
  }

  private AutoCloseable setContext(Object[] box) {
    Object current = Reflect.invoke(context, null);
    if (readOnlyContext.isInstance(current)) {
      // It reads Spring's request.
      return () -> {};
    }
    Object before =
        (Boolean) methods.call(current, "isValid") ? methods.call(current, "getModelBox") : null;
    methods.call(current, "setContext", box);
    return before == null
        ? () -> methods.call(current, "clearContext")
        : () -> methods.call(current, "setContext", partsOf(before));
  }

  private AutoCloseable setBox(Object[] box) {
    Object before = Reflect.invoke(Reflect.method(boxes, "getBox"), null);
    Method set = Reflect.method(boxes, "setBox", parts);
    Reflect.invoke(set, null, box);
    return before == null
        ? () -> Reflect.invoke(Reflect.method(boxes, "clearBox"), null)
        : () -> Reflect.invoke(set, null, partsOf(before));
  }

  private Object[] partsOf(Object box) {
    return new Object[] {
      methods.call(box, "getRequest"),
      methods.call(box, "getResponse"),
      methods.call(box, "getStorage")
    };
  }

  /** A request that has nothing, or a response that goes nowhere. */
  private static Object blank(Class<?> type) {
    return Methods.implement(
        type,
        (method, arguments) -> {
          Class<?> result = method.getReturnType();
          if (result == type) {
            return blank(type);
          } else if (result == boolean.class) {
            return false;
          } else if (result == Map.class) {
            return Collections.emptyMap();
          } else if (Iterable.class.isAssignableFrom(result)) {
            return Collections.emptyList();
          }
          boolean hasDefault = result == String.class && method.getParameterCount() == 2;
          return hasDefault ? arguments[1] : null;
        });
  }

  private Object emptyStorage() {
    if (mockStorage != null) {
      return Methods.create(mockStorage);
    }
    Map<Object, Object> values = new HashMap<>();
    return Methods.implement(
        parts[2],
        (method, arguments) -> {
          if (method.getName().equals("set")) {
            values.put(arguments[0], arguments[1]);
          } else if (method.getName().equals("delete")) {
            values.remove(arguments[0]);
          } else if (method.getName().equals("get") && arguments.length == 1) {
            return values.get(arguments[0]);
          } else {
            throw new UnsupportedOperationException(
                "Without a request, a tool cannot call SaStorage." + method.getName() + ".");
          }
          return null;
        });
  }
}
