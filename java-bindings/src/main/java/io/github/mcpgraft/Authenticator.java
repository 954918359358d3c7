package io.github.mcpgraft;

/**
 * Recognises callers by the application's own means. It is asked about each request that no API key
 * or token accounts for, before the body is read. In a servlet it runs on the request's thread.
 */
@FunctionalInterface
public interface Authenticator {
  /**
   * Names the caller, or returns null if the request is not one that it recognises.
   *
   * @throws ToolException to answer 401 with its message, even where anonymous callers are allowed
   * @throws Exception of any other kind to answer 503; it is logged
   */
  Caller authenticate(Request request) throws Exception;

  /** A request, without its body. */
  interface Request {
    /** The HTTP method. */
    String method();

    /** The first header of this name, in any letter case, or null. */
    String header(String name);

    /** The address of the other end of the connection, which may be a proxy. */
    String peer();

    /** The container's request or response of this type; null outside a container. */
    <T> T hostObject(Class<T> type);
  }
}
