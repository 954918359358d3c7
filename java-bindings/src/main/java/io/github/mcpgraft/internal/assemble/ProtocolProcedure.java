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
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.Secrets;
import java.util.List;

/** Adds to a procedure the endings that belong to the protocol: unwinding and JSON-RPC errors. */
final class ProtocolProcedure extends ForwardingProcedure {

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
    boolean ran = failure instanceof Failures.Unsendable;
    Throwable error = ran ? null : Reflect.cause(failure, JsonRpcException.class::isInstance);
    if (Reflect.cause(failure, Unwinding.class::isInstance) != null) {
      call.replyText(ReplyKind.ASKED, "{}");
    } else if (Unwinding.hasBegun(call)) {
      call.replyText(ReplyKind.FAILED, SWALLOWED);
    } else if (error != null) {
      int code = ((JsonRpcException) error).code();
      call.replyJson(
          ReplyKind.ERROR, Json.object("code", code, "message", Secrets.scrub(error.getMessage())));
    } else {
      if (!ran && Denial.is(failure)) {
        call.query("denied");
      }
      super.fail(call, failure);
    }
  }
}
