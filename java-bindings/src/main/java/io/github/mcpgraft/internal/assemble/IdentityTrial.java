package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.Collection;
import java.util.Collections;

/** Goes through a call's hooks as far as its user, and tells the caller who that is. */
final class IdentityTrial implements Procedure {
  private static final String SPRING = "org.springframework.security.core.";

  static Operation in(CallChain chain) {
    EntrySpec entry = new EntrySpec(EntryKind.TOOL, "identity", null);
    return chain.hooked(entry, true, Collections.emptyList(), new IdentityTrial());
  }

  /** No {@code toString()} is called, since a principal's often prints its password's hash. */
  @Override
  public Object invoke(Call call) {
    HostUser user = HostCall.of(call).user();
    Object login = user == null ? null : user.principal();
    if (login == null || !Reflect.is(login.getClass(), SPRING + "Authentication")) {
      return Json.object("user", user == null ? null : call.callerName());
    }
    Object principal = Reflect.call(login, "getPrincipal");
    boolean hasName =
        principal instanceof String
            || Reflect.is(principal.getClass(), SPRING + "userdetails.UserDetails");
    return Json.object(
        "user", hasName ? Reflect.call(login, "getName") : call.callerName(),
        "principal", principal.getClass().getSimpleName(),
        "authorities", ((Collection<?>) Reflect.call(login, "getAuthorities")).size());
  }

  @Override
  public void render(Call call, Object result) {
    call.replyJson(Call.ReplyKind.JSON, result);
  }

  @Override
  public void fail(Call call, Throwable failure) {
    String why = failure.getMessage();
    if (!(failure instanceof ToolException)) {
      Log.MAIN.error("Loading the user of the caller " + call.callerName() + " failed.", failure);
      why =
          "Loading the user threw "
              + failure.getClass().getSimpleName()
              + ", so every call would fail. The application's log has the cause.";
    }
    render(call, Json.object("failure", why));
  }
}
