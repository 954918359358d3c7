package io.github.mcpgraft.conformance;

import static io.github.mcpgraft.conformance.AskingTools.describe;
import static io.github.mcpgraft.conformance.AskingTools.field;

import io.github.mcpgraft.Answer;
import io.github.mcpgraft.JsonRpcException;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolParam;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tools that run as tasks. */
final class TaskTools {
  @Tool(name = "slow_compute", description = "Waits", task = true)
  public String waitFor(
      double seconds, @ToolParam(defaultValue = "job") String label, McpContext context)
      throws InterruptedException {
    CountDownLatch cancelled = new CountDownLatch(1);
    context.onCancel(cancelled::countDown);
    return label
        + (cancelled.await((long) (seconds * 1000), TimeUnit.MILLISECONDS)
            ? " was cancelled."
            : " is done.");
  }

  @Tool(name = "failing_job", description = "Fails after a second")
  public void failSlowly() throws InterruptedException {
    Thread.sleep(1000);
    throw new ToolException("The job failed.");
  }

  @Tool(name = "protocol_error_job", description = "Ends in a JSON-RPC error", task = true)
  public void breakDown() {
    throw new JsonRpcException(-32603, "The job broke down.");
  }

  @Tool(
      name = "confirm_delete",
      description = "Asks before it pretends to delete",
      task = true,
      asks = true)
  public String confirmDelete(String filename, McpContext context) {
    return (context.ask(Question.yesOrNo("Delete " + filename + "?")) ? "Deleted " : "Kept ")
        + filename;
  }

  @Tool(name = "multi_input", description = "Asks two things at once", task = true, asks = true)
  public String askTwo(McpContext context) {
    Question<Answer<Map<String, Object>>> name = field("name", "name", "string");
    Question<Boolean> sure = Question.yesOrNo("Are you sure?");
    context.askTogether(name, sure);
    return describe(context.ask(name)) + " " + context.ask(sure);
  }

  @Tool(name = "test_tool_with_task", description = "Asks, and then becomes a task", asks = true)
  public String askThenWork(McpContext context) {
    String name = describe(context.ask(field("user_name", "name", "string")));
    context.becomeTask();
    return "Hello, " + name;
  }
}
