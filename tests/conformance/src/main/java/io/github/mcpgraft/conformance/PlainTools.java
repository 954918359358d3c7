package io.github.mcpgraft.conformance;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolException;
import java.util.Arrays;
import java.util.List;

/** Tools that ask nothing. */
final class PlainTools {
  private static final long PAUSE_MILLIS = 50;

  @Tool(name = "test_simple_text", description = "Returns text", readOnly = true)
  public String text() {
    return "Some text.";
  }

  @Tool(name = "test_image_content", description = "Returns an image", readOnly = true)
  public Content image() {
    return Content.image(Media.png(), "image/png");
  }

  @Tool(name = "test_audio_content", description = "Returns sound", readOnly = true)
  public Content audio() {
    return Content.audio(Media.wav(), "audio/wav");
  }

  @Tool(name = "test_embedded_resource", description = "Returns a document", readOnly = true)
  public Content document() {
    return Content.resource("test://embedded-resource", "text/plain", "A document.");
  }

  @Tool(
      name = "test_multiple_content_types",
      description = "Returns several blocks",
      readOnly = true)
  public List<Content> mixed() {
    return Arrays.asList(
        Content.text("Three blocks:"),
        image(),
        Content.resource("test://mixed-content-resource", "application/json", "{}"));
  }

  @Tool(name = "test_error_handling", description = "Fails", readOnly = true)
  public void fail() {
    throw new ToolException("This tool always fails.");
  }

  @Tool(name = "test_tool_with_progress", description = "Reports progress", readOnly = true)
  public String progress(McpContext context) throws InterruptedException {
    for (int done = 0; done <= 100; done += 50) {
      context.progress(done, 100, null);
      Thread.sleep(PAUSE_MILLIS);
    }
    return "Done.";
  }

  @Tool(name = "test_tool_with_logging", description = "Logs three times", readOnly = true)
  public String logThrice(McpContext context) throws InterruptedException {
    for (String step : Arrays.asList("Started", "Working", "Finished")) {
      context.log(McpContext.Level.INFO, step);
      Thread.sleep(PAUSE_MILLIS);
    }
    return "Done.";
  }

  @Tool(name = "test_logging_tool", description = "Logs once", readOnly = true)
  public String logOnce(McpContext context) {
    context.log(McpContext.Level.INFO, "Running");
    return "Done.";
  }

  @Tool(name = "test_reconnection", description = "Answers on a later stream", readOnly = true)
  public String reconnect(McpContext context) throws InterruptedException {
    context.releaseStream();
    Thread.sleep(2 * PAUSE_MILLIS);
    return "Welcome back.";
  }

  @Tool(name = "test_region", description = "Echoes a mirrored argument", readOnly = true)
  public String region(String region) {
    return "Region: " + region;
  }

  @Tool(description = "Greets somebody", readOnly = true)
  public String greet(String name) {
    return "Hello, " + name + "!";
  }
}
