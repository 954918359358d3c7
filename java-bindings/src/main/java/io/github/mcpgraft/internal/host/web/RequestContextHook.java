package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.host.HostCall;
import java.lang.reflect.Constructor;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletWebRequest;

/** Gives each call a request in Spring's {@code RequestContextHolder}, and a request scope. */
public final class RequestContextHook implements AroundCall {
  private final ServletApi api;
  private final Constructor<ServletWebRequest> constructor;

  public RequestContextHook(String servletPackage) {
    api = ServletApi.of(servletPackage);
    try {
      constructor = ServletWebRequest.class.getConstructor(api.requestType, api.responseType);
    } catch (NoSuchMethodException unknownSpring) {
      throw new IllegalStateException(unknownSpring);
    }
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    HostCall call = HostCall.of(invocation);
    RequestAttributes before = RequestContextHolder.getRequestAttributes();
    ServletWebRequest during = constructor.newInstance(api.request(call), api.response(call));
    RequestContextHolder.setRequestAttributes(during);
    try {
      invocation.proceed();
    } finally {
      RequestContextHolder.setRequestAttributes(before);
      during.requestCompleted();
    }
  }
}
