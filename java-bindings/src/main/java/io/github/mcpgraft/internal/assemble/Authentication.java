package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Authenticator;
import io.github.mcpgraft.Caller;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import java.util.List;
import java.util.Map;

/** One request, put to the application's authenticators in turn. */
final class Authentication implements Authenticator.Request {
  private final Call call;
  private final Map<String, Object> request;

  Authentication(Call call) {
    this.call = call;
    this.request = Json.asObject(call.inputJson());
  }

  /** Answers with a caller, null, or the text of a refusal. */
  void run(List<Authenticator> authenticators) throws Exception {
    Caller caller = null;
    try {
      for (int i = 0; caller == null && i < authenticators.size(); i++) {
        caller = authenticators.get(i).authenticate(this);
      }
    } catch (ToolException refusal) {
      call.replyJson(Call.ReplyKind.JSON, String.valueOf(refusal.getMessage()));
      return;
    }
    call.replyJson(Call.ReplyKind.JSON, caller == null ? null : ApiAccess.get().json(caller));
  }

  @Override
  public String method() {
    return (String) request.get("method");
  }

  @Override
  public String header(String name) {
    for (List<String> header : Json.<List<String>>asList(request.get("headers"))) {
      if (header.get(0).equalsIgnoreCase(name)) {
        return header.get(1);
      }
    }
    return null;
  }

  @Override
  public String peer() {
    return (String) request.get("peer");
  }

  @Override
  public <T> T hostObject(Class<T> type) {
    return call.exchange() == null ? null : call.exchange().unwrap(type);
  }
}
