package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.host.Outcome;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.render.Failures;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** The servlet response that a tool sees. Writing to the real one would corrupt the MCP reply. */
final class ToolResponse extends ServletApi.StandIn implements Outcome {
  private static final int MAX_BYTES = 4 << 20;

  private final ServletApi api;
  private Body body;
  private PrintWriter writer;
  private int status = 200;
  private String reason;
  private String redirect;

  ToolResponse(ServletApi api) {
    super(api.responseType);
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
        return "UTF-8";
      case "getWriter":
        if (writer == null) {
          writer = new PrintWriter(new OutputStreamWriter(body(), StandardCharsets.UTF_8));
        }
        return writer;
      case "getOutputStream":
        return HostClasses.servletTwin(api.name, "CapturedOutput")
            .getConstructor(OutputStream.class)
            .newInstance(body());
      default:
        return method.getName().startsWith("encode") ? arguments[0] : nothing(method);
    }
  }

  private Body body() {
    if (body == null) {
      body = new Body();
    }
    return body;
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

  /** What was written, parsed if it is JSON so that secrets are left out of it; or null. */
  Object written() {
    if (writer != null) {
      writer.flush();
    }
    if (body == null || (body.size() == 0 && !body.overflowed)) {
      return null;
    }
    if (body.overflowed) {
      throw new ToolException("The method ran, but wrote over 4 MB, which cannot be sent.");
    }
    String text = body.text().trim();
    try {
      return text.startsWith("{") || text.startsWith("[") ? Json.read(text) : text;
    } catch (IllegalArgumentException notJson) {
      return text;
    }
  }

  private static final class Body extends ByteArrayOutputStream {
    boolean overflowed;

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      overflowed |= length > MAX_BYTES - count;
      if (!overflowed) {
        super.write(bytes, start, length);
      }
    }

    String text() {
      try {
        return StandardCharsets.UTF_8
            .newDecoder()
            .decode(ByteBuffer.wrap(buf, 0, count))
            .toString();
      } catch (CharacterCodingException binary) {
        throw new ToolException(
            "The method ran, but what it wrote is not UTF-8 text, and cannot be sent.");
      }
    }
  }
}
