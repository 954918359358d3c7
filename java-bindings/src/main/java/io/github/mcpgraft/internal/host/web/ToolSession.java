package io.github.mcpgraft.internal.host.web;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** An HTTP session for one call. MCP clients return no cookie, so real ones would only pile up. */
final class ToolSession extends ServletApi.StandIn {
  private final Map<Object, Object> attributes = new HashMap<>();
  private final String id = UUID.randomUUID().toString();

  ToolSession(ServletApi api) {
    super(api.sessionType);
  }

  @Override
  Object answer(Method method, Object[] arguments) {
    switch (method.getName()) {
      case "getId":
        return id;
      case "isNew":
        return true;
      case "getAttribute":
        return attributes.get(arguments[0]);
      case "getAttributeNames":
        return Collections.enumeration(attributes.keySet());
      case "setAttribute":
        return attributes.put(arguments[0], arguments[1]);
      case "removeAttribute":
        return attributes.remove(arguments[0]);
      case "invalidate":
        attributes.clear();
        return null;
      default:
        return nothing(method);
    }
  }
}
