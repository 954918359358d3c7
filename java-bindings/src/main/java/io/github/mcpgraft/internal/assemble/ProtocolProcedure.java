package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.JsonRpcException;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolResult;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Call.ReplyKind;
import io.github.mcpgraft.internal.call.ForwardingProcedure;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.Secrets;
import java.util.List;

/** Adds to a procedure the endings that belong to the protocol: unwinding and JSON-RPC errors. */
final class ProtocolProcedure extends ForwardingProcedure {
  private static final int MOST_CAUSES = 64;
  private static final String SWALLOWED =
      "The call failed: it began to ask the client, but its code caught the Error that unwinds it."
          + " What it did after that may have taken effect.";

  private final boolean hasOutputSchema;

  ProtocolProcedure(Procedure procedure, boolean hasOutputSchema) {
    super(procedure);
    this.hasOutputSchema = hasOutputSchema;
  }

  @Override
  public void render(Call call, Object result) throws Throwable {
    if (Unwinding.hasBegun(call)) {
      // Thrown, so that hooks roll back what the method went on to do.
      throw new ToolException(SWALLOWED);
    }
    Object value = isContentList(result) ? ToolResult.of(Json.<Content>asList(result)) : result;
    if (hasOutputSchema && (value instanceof ToolResult || value instanceof Content)) {
      throw new ToolException(
          "The tool ran, but returned content that its output schema rules out.");
    }
    super.render(call, value);
  }

  private static boolean isContentList(Object result) {
    // The class is checked first, since looking into a host's own list may load it.
    return result instanceof List
        && result.getClass().getName().startsWith("java.util.")
        && !((List<?>) result).isEmpty()
        && ((List<?>) result).get(0) instanceof Content;
  }

  @Override
  public void fail(Call call, Throwable failure) {
    // A protocol error would hide that the method ran.
    JsonRpcException error =
        failure instanceof Failures.Unsendable ? null : cause(failure, JsonRpcException.class);
    if (cause(failure, Unwinding.class) != null) {
      call.replyText(ReplyKind.ASKED, "{}");
    } else if (Unwinding.hasBegun(call)) {
      call.replyText(ReplyKind.FAILED, SWALLOWED);
    } else if (error != null) {
      call.replyJson(
          ReplyKind.ERROR,
          Json.object("code", error.code(), "message", Secrets.scrub(error.getMessage())));
    } else {
      if (!(failure instanceof Failures.Unsendable) && Denial.is(failure)) {
        call.query("denied");
      }
      super.fail(call, failure);
    }
  }

  private static <T> T cause(Throwable failure, Class<T> type) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return type.cast(cause);
      }
    }
    return null;
  }
}
