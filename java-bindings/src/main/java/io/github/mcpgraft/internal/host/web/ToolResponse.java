package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Download;
import io.github.mcpgraft.internal.host.Outcome;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.render.Failures;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.Objects;

/** The servlet response that a tool sees. Writing to the real one would corrupt the MCP reply. */
final class ToolResponse extends ServletApi.StandIn implements Outcome {

  private final ServletApi api;
  private final ResponseBody body;
  private PrintWriter writer;
  private int status = 200;
  private String reason;
  private String redirect;

  ToolResponse(ServletApi api, Call call) {
    super(api.responseType);
    body = new ResponseBody(() -> call.attached(Download.class));
    this.api = api;
  }

  @Override
  Object answer(Method method, Object[] arguments) throws ReflectiveOperationException {
    switch (method.getName()) {
      case "setStatus":
      case "sendError":
        status = (Integer) arguments[0];
        reason = arguments.length > 1 ? (String) arguments[1] : null;
        return null;
      case "sendRedirect":
        redirect = (String) arguments[0];
        return null;
      case "getStatus":
        return status;
      case "getCharacterEncoding":
        return body.charset().name();
      case "setCharacterEncoding":
        body.setCharset(Objects.toString(arguments[0], null));
        return null;
      case "getContentType":
        return body.contentType();
      case "setContentType":
        body.setHeader("content-type", (String) arguments[0]);
        return null;
      case "setHeader":
      case "addHeader":
        body.setHeader((String) arguments[0], (String) arguments[1]);
        return null;
      case "setContentLength":
      case "setContentLengthLong":
        body.setHeader("content-length", arguments[0].toString());
        return null;
      case "reset":
      case "resetBuffer":
        flush();
        body.clear(method.getName().equals("reset"));
        return null;
      case "getWriter":
        if (writer == null) {
          writer = new PrintWriter(new OutputStreamWriter(body, body.fixCharset()));
        }
        return writer;
      case "getOutputStream":
        return HostClasses.servletTwin(api.name, "CapturedOutput")
            .getConstructor(OutputStream.class)
            .newInstance(body);
      default:
        return method.getName().startsWith("encode") ? arguments[0] : nothing(method);
    }
  }

  @Override
  public void check() {
    if (redirect != null) {
      // This is how old code refuses, but also how it ends a write, so neither may be assumed.
      throw Failures.reported(
          "The method ran, and redirected to \""
              + redirect
              + "\" in place of an answer. That may be a refusal: check before repeating a write.");
    }
    if (status >= 300) {
      throw Failures.reported(
          "The application answered with status "
              + status
              + (reason == null ? "." : ": " + reason));
    }
  }

  /** What was written: a download, JSON or a text; or null. */
  Object written() {
    flush();
    return body.result();
  }

  /** Hands a file that has been written to the call's download. */
  void flushFile() {
    flush();
    body.flushFile();
  }

  private void flush() {
    if (writer != null) {
      writer.flush();
    }
  }
}
