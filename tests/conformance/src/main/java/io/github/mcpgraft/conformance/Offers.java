package io.github.mcpgraft.conformance;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.ToolParam;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Resources and prompts. */
final class Offers {
  @McpResource(uri = "test://static-text", description = "Text", mimeType = "text/plain")
  public String text() {
    return "Some text.";
  }

  @McpResource(uri = "test://static-binary", description = "A picture", mimeType = "image/png")
  public byte[] picture() {
    return Media.png();
  }

  @McpResource(uri = "test://template/{id}/data", description = "Data by id")
  public Map<String, String> data(String id) {
    return Collections.singletonMap("id", id);
  }

  @McpResource(uri = "test://watched-resource", description = "Something to subscribe to")
  public String watched() {
    return "Unchanged.";
  }

  @McpPrompt(name = "test_simple_prompt", description = "Has no arguments")
  public String simple() {
    return "Say hello.";
  }

  @McpPrompt(name = "test_prompt_with_arguments", description = "Has two arguments")
  public String withArguments(
      @ToolParam(name = "arg1") String first, @ToolParam(name = "arg2") String second) {
    return "Compare " + first + " with " + second + ".";
  }

  @McpPrompt(name = "test_prompt_with_embedded_resource", description = "Holds a document")
  public List<Content> withDocument(String resourceUri) {
    return Arrays.asList(
        Content.resource(resourceUri, "text/plain", "A document."), Content.text("Sum it up."));
  }

  @McpPrompt(name = "test_prompt_with_image", description = "Holds a picture")
  public List<Content> withPicture() {
    return Arrays.asList(Content.image(Media.png(), "image/png"), Content.text("Describe it."));
  }

  @McpPrompt(name = "test_input_required_result_prompt", description = "Asks first", asks = true)
  public String asking(McpContext context) {
    return "Use this: "
        + AskingTools.describe(context.ask(AskingTools.field("user_context", "context", "string")));
  }
}
