package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.RequestLine;
import java.util.Collection;
import java.util.Collections;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The application's own port, in any container. A filter of ours takes the ticket there. */
final class SharedEntrance implements Entrance {
  private final String origin;

  /** The entrance through which this request has come. */
  SharedEntrance(Object request, Methods methods) {
    Object inner = request;
    // A wrapper may speak for a proxy in front.
    while (Reflect.is(
        inner.getClass(),
        "javax.servlet.ServletRequestWrapper",
        "jakarta.servlet.ServletRequestWrapper")) {
      inner = methods.call(inner, "getRequest");
    }
    Object given = inner;
    boolean hasTls =
        Stream.of("javax", "jakarta")
            .anyMatch(
                api ->
                    methods.call(given, "getAttribute", api + ".servlet.request.cipher_suite")
                        != null);
    String address = ((String) methods.call(given, "getLocalAddr")).replaceAll("[\\[\\]]|%.*", "");
    String host =
        address.equals("0.0.0.0")
            ? "127.0.0.1"
            : address.contains(":") ? "[" + address + "]" : address;
    origin = (hasTls ? "https://" : "http://") + host + ":" + methods.call(given, "getLocalPort");
  }

  @Override
  public String origin() {
    return origin;
  }

  @Override
  public Collection<String> roles() {
    return Collections.emptySet();
  }

  @Override
  public boolean refuses(RequestLine line, Predicate<String> holds) {
    return false;
  }

  @Override
  public boolean sharesThreads() {
    return true;
  }

  @Override
  public void close() {}
}
