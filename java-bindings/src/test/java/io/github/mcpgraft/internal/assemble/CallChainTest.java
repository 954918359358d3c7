package io.github.mcpgraft.internal.assemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.host.identity.ApplicationLogin;
import io.github.mcpgraft.internal.host.identity.RunAs;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallChainTest {
  private final AroundCall before = call -> call.proceed();
  private final AroundCall after = call -> call.proceed();
  private final AroundCall own = call -> call.proceed();
  private final McpServer.Builder builder =
      McpServer.sync(new InProcessClient()).aroundCall(before);

  @Test
  void aToolsOwnHooksRunAfterItsUserAndGuards() {
    assertOrder(builder.runAs(name -> null), RunAs.class);
  }

  @Test
  void theApplicationsLoginTakesThePlaceOfRunAs() {
    assertOrder(builder.applicationLogin(), ApplicationLogin.class);
  }

  private void assertOrder(McpServer.Builder withIdentity, Class<?> identity) {
    CallChain chain = new Assembler(ApiAccess.get().spec(withIdentity.aroundCall(after))).chain;
    EntrySpec tool = new EntrySpec(EntryKind.TOOL, "find", this);
    tool.addHook(own);
    List<AroundCall> open = chain.hooks(tool, Collections.emptyList());
    List<AroundCall> guarded = chain.hooks(tool, Collections.singletonList(call -> {}));

    int first = open.indexOf(before);
    assertThat(first).as("the host's defaults come first").isPositive();
    AroundCall user = open.get(first + 1);
    assertThat(user).isInstanceOf(identity);
    assertThat(open).endsWith(before, user, after, own);
    assertThat(guarded)
        .hasSize(open.size() + 1)
        .endsWith(before, user, after, guarded.get(first + 3), own);
  }
}
