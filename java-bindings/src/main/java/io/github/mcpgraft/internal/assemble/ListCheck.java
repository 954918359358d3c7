package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.spec.EndpointSpec;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.Collections;
import java.util.List;

/**
 * Tells the engine which endpoints to leave out of a caller's list. The engine runs the check of
 * one tool with the numbers of all, so that the user is loaded once.
 */
final class ListCheck implements Operation {
  private final Endpoint endpoint;
  private final Operation ofAll;

  ListCheck(Endpoint endpoint, Operation ofAll) {
    this.endpoint = endpoint;
    this.ofAll = ofAll;
  }

  @Override
  public void run(Call call) throws Throwable {
    ofAll.run(call);
  }

  /** Takes the numbers of checks, and answers with those whose endpoints refuse the call's user. */
  static Operation ofAll(Assembler server) {
    Procedure asking =
        new Procedure() {
          @Override
          public Object invoke(Call call) {
            server.endpoints.notice(call);
            List<Number> numbers = Json.asList(call.inputJson());
            numbers.removeIf(
                number -> {
                  Operation check = server.operations.get(number.intValue());
                  return check == null || !((ListCheck) check).endpoint.refuses(HostCall.of(call));
                });
            return numbers;
          }

          @Override
          public void render(Call call, Object refused) {
            call.replyJson(Call.ReplyKind.JSON, refused);
          }

          /** A caller without an account may call none. On any other failure, each call decides. */
          @Override
          public void fail(Call call, Throwable failure) {
            if (!Denial.is(failure)) {
              Log.MAIN.error("Cannot tell which endpoints a caller may use.", failure);
            }
            render(call, Denial.is(failure) ? call.inputJson() : Collections.emptyList());
          }
        };
    EntrySpec list = new EntrySpec(EntryKind.TOOL, "tools/list", new EndpointSpec(""));
    return server.chain.hooked(list, true, Collections.emptyList(), asking);
  }
}
